// Package table reads and writes the rows of CSV and TSV, and finds a table's dialect and header.
package table

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/event"
)

// Dialect is how the cells of a row are written.
type Dialect struct {
	Separator byte
	Spaced    bool // a space follows each separator
}

// hasPlainQuotes reports whether a quote that does not enclose a whole cell is text, as it is to tools that split on tabs.
func (d Dialect) hasPlainQuotes() bool { return d.Separator == '\t' }

// Table is the shape of a CSV or TSV source. It does not change once its header is read.
type Table struct {
	Dialect
	Columns []string
	// Required counts the columns that every row has. The rest had no name, and count only where they hold something.
	Required int
}

// Named returns the columns that every row has.
func (t *Table) Named() []string { return t.Columns[:t.Required] }

var errQuote = errors.New(`a quoted cell does not end at a separator; a quote inside one is written ""`)

// closingQuote returns the offset after the first quote from start on that is not doubled.
func closingQuote(text string, start int) (end int, closed bool) {
	for {
		quote := event.IndexFrom(text, start, '"')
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
func (d Dialect) IsEmptyRow(row string) bool {
	for i := range len(row) {
		if c := row[i]; c != d.Separator && c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return false
		}
	}
	return true
}

// Row holds the cells of one row, in memory that the next row reuses.
type Row struct {
	Cells []string
	// Bare is set if the row, as far as it was split, is only cells and separators, with no quote or carriage return.
	Bare     bool
	unquoted []byte
}

// Split divides a row into cells. It stops once it has more than limit of them.
func (r *Row) Split(d Dialect, row string, limit int) error {
	r.Cells, r.unquoted = r.Cells[:0], r.unquoted[:0]
	r.Bare = false
	if !d.Spaced && len(row) >= 8 {
		row, r.Bare = r.splitBare(d.Separator, row, limit)
	}
	if r.Bare {
		return nil
	}
	row = strings.TrimRight(row, "\r")
	for len(r.Cells) <= limit {
		if d.Spaced && len(r.Cells) > 0 {
			row = strings.TrimLeft(row, " ")
		}
		cell, end := "", 0
		if row != "" && row[0] == '"' {
			cell, end = r.unquote(row, d.Separator)
			if end == 0 && !d.hasPlainQuotes() {
				return errQuote
			}
		}
		if end == 0 {
			end = event.IndexFrom(row, 0, d.Separator)
			cell = row[:end]
		}
		r.Cells = append(r.Cells, cell)
		if end == len(row) {
			break
		}
		row = row[end+1:]
	}
	return nil
}

// splitBare is Split for most rows, eight bytes at a time. It stops short of a quote or a carriage return, and leaves the cells from there on.
func (r *Row) splitBare(separator byte, row string, limit int) (rest string, done bool) {
	cells, start := r.Cells, 0
	for i := 0; i < len(row) && len(cells) <= limit; i += 8 {
		word := wordAt(row, i)
		if equal(word, '"')|equal(word, '\r') != 0 {
			r.Cells = cells
			return row[start:], false
		}
		for found := equal(word, separator); found != 0; found &= found - 1 {
			end := i + bits.TrailingZeros64(found)/8
			cells, start = append(cells, row[start:end]), end+1
		}
	}
	cells = append(cells, row[start:])
	r.Cells = cells
	return "", true
}

// unquote reads the quoted cell that row opens with. If there is none, end is 0.
func (r *Row) unquote(row string, separator byte) (cell string, end int) {
	end, closed := closingQuote(row, 1)
	after := strings.TrimLeft(row[end:], " ")
	if !closed || after != "" && after[0] != separator {
		return "", 0
	}
	cell, start := row[1:end-1], len(r.unquoted)
	for quote := strings.IndexByte(cell, '"'); quote >= 0; quote = strings.IndexByte(cell, '"') {
		r.unquoted, cell = append(r.unquoted, cell[:quote+1]...), cell[quote+2:]
	}
	if len(r.unquoted) > start {
		r.unquoted = append(r.unquoted, cell...)
		cell = event.View(r.unquoted[start:])
	}
	return cell, len(row) - len(after)
}

// Parse makes ev the event of one row.
func (t *Table) Parse(row string, r *Row, ev *event.Object) error {
	if err := r.Split(t.Dialect, row, len(t.Columns)); err != nil {
		return err
	}
	if n := len(r.Cells); n > len(t.Columns) {
		return diag.Errorf("the row has more cells than the table's %d: quote a cell that holds %q, or if a title is above the header, set {Header}",
			len(t.Columns), t.Separator)
	} else if n < t.Required && strings.HasPrefix(row, "```") {
		return errors.New("not a row but a Markdown code fence; remove the line")
	} else if n < t.Required {
		return fmt.Errorf("the row has only %d of the table's %d cells", n, t.Required)
	}
	ev.SetRow(t.Columns, r.Cells[:t.Required])
	for i := t.Required; i < len(r.Cells); i++ {
		if r.Cells[i] != "" {
			ev.Add(t.Columns[i], event.Text(r.Cells[i]))
		}
	}
	return nil
}
