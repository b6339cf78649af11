package input

import (
	"errors"
	"fmt"
	"strings"

	"github.com/restamp/restamp/internal/event"
)

// Table is the shape of a CSV or TSV source. It does not change once its header is read.
type Table struct {
	Columns   []string
	Separator byte

	named       int  // the columns after this many had no name, and count only where they hold something
	spaced      bool // a space follows each separator
	plainQuotes bool // a quote that does not enclose a whole cell is text
}

// Named returns the columns that every row has.
func (t *Table) Named() []string { return t.Columns[:t.named] }

var errQuote = errors.New(`a quoted cell does not end at a separator; a quote inside one is written ""`)

// rowFramer makes a record of each row, whose quoted cells may span lines.
type rowFramer struct {
	table   *Table
	lineEnd byte
	limit   int // how far to look for a closing quote before trusting the opening one

	midCell bool // the text taken so far does not end where a cell starts
	quoted  bool
	// held is how much of a quoted cell has been looked at past its first line end, but not taken.
	// If the quote proves to be a stray one, the row ends at that line end and spoils no other.
	held    int
	trusted bool
}

func (f *rowFramer) scan(text string, atEOF bool) (int, verdict) {
	i := f.held
	lineEnd := indexFrom(text, 0, f.lineEnd)
	for {
		if f.quoted {
			end, closed := closingQuote(text, i)
			after := strings.TrimLeft(text[end:], " ")
			spansLines := lineEnd < end && !f.trusted
			if f.trusted = f.trusted || spansLines && end-lineEnd > f.limit; f.trusted {
				spansLines = false
			}
			if !atEOF && (!closed || after == "" && len(text)-end < sampleSize) {
				if closed {
					end-- // the next byte may double this quote
				}
				if f.held = 0; spansLines {
					f.held = end - lineEnd
				}
				return end - f.held, unfinished
			}
			if spansLines && (!closed || after != "" && after[0] != f.table.Separator && after[0] != '\n' && after[0] != '\r') {
				return f.endRow(lineEnd + 1)
			}
			f.quoted, f.midCell, f.trusted, f.held, i = false, true, false, 0, end
			if lineEnd < i {
				lineEnd = indexFrom(text, i, f.lineEnd)
			}
		}
		quote := indexFrom(text[:lineEnd], i, '"')
		if quote == lineEnd && (lineEnd < len(text) || atEOF) {
			return f.endRow(min(lineEnd+1, len(text)))
		}
		if before := f.table.trimAfterSeparator(text[i:quote]); before != "" {
			f.midCell = before[len(before)-1] != f.table.Separator
		}
		if quote == len(text) {
			return quote, unfinished
		}
		f.quoted, f.midCell, i = !f.midCell, true, quote+1
	}
}

func (f *rowFramer) endRow(n int) (int, verdict) {
	f.midCell, f.quoted, f.trusted, f.held = false, false, false, 0
	return n, record
}

func (t *Table) trimAfterSeparator(text string) string {
	if t.spaced {
		return strings.TrimRight(text, " ")
	}
	return text
}

// closingQuote returns the offset after the first quote from start on that is not doubled.
func closingQuote(text string, start int) (end int, closed bool) {
	for {
		quote := indexFrom(text, start, '"')
		if quote == len(text) {
			return quote, false
		}
		if quote+1 == len(text) || text[quote+1] != '"' {
			return quote + 1, true
		}
		start = quote + 2
	}
}

// IsEmptyRow reports whether a row has only separators and white space, and so is no event.
func IsEmptyRow(row string, separator byte) bool {
	for i := range len(row) {
		if row[i] != separator && !isSpace(row[i]) {
			return false
		}
	}
	return true
}

// cellBuffer holds the cells of one row, in memory that the next row reuses.
type cellBuffer struct {
	cells    []string
	unquoted []byte
}

// split divides a row into cells. It stops once it has more than limit of them.
func (b *cellBuffer) split(t *Table, row string, limit int) error {
	b.cells, b.unquoted = b.cells[:0], b.unquoted[:0]
	row = strings.TrimRight(row, "\r")
	for len(b.cells) <= limit {
		if t.spaced && len(b.cells) > 0 {
			row = strings.TrimLeft(row, " ")
		}
		cell, end := "", 0
		if row != "" && row[0] == '"' {
			if cell, end = b.unquote(row, t.Separator); end == 0 && !t.plainQuotes {
				return errQuote
			}
		}
		if end == 0 {
			end = indexFrom(row, 0, t.Separator)
			cell = row[:end]
		}
		if b.cells = append(b.cells, cell); end == len(row) {
			break
		}
		row = row[end+1:]
	}
	return nil
}

// unquote reads the quoted cell that row opens with. If there is none, end is 0.
func (b *cellBuffer) unquote(row string, separator byte) (cell string, end int) {
	end, closed := closingQuote(row, 1)
	after := strings.TrimLeft(row[end:], " ")
	if !closed || after != "" && after[0] != separator {
		return "", 0
	}
	cell, start := row[1:end-1], len(b.unquoted)
	for quote := strings.IndexByte(cell, '"'); quote >= 0; quote = strings.IndexByte(cell, '"') {
		b.unquoted, cell = append(b.unquoted, cell[:quote+1]...), cell[quote+2:]
	}
	if len(b.unquoted) > start {
		b.unquoted = append(b.unquoted, cell...)
		cell = event.View(b.unquoted[start:])
	}
	return cell, len(row) - len(after)
}

// parse makes ev the event of one row.
func (t *Table) parse(row string, b *cellBuffer, ev *event.Object) error {
	if err := b.split(t, row, len(t.Columns)); err != nil {
		return err
	}
	if n := len(b.cells); n > len(t.Columns) {
		return fmt.Errorf("the row has more cells than the header's %d: quote a cell that holds %q, and remove any title above the header",
			len(t.Columns), t.Separator)
	} else if n < t.named && strings.HasPrefix(row, codeFence) {
		return errors.New("not a row but " + removeFence)
	} else if n < t.named {
		return fmt.Errorf("the row has only %d of the header's %d cells", n, t.named)
	}
	ev.SetRow(t.Columns, b.cells[:t.named])
	for i := t.named; i < len(b.cells); i++ {
		if b.cells[i] != "" {
			ev.Add(t.Columns[i], event.Text(b.cells[i]))
		}
	}
	return nil
}
