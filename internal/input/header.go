package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// sampleRows is how many rows are weighed to find the separator and the header.
	sampleRows = 30
	maxColumns = 1 << 20
)

// sampleRow is one of the first rows of a table that are not empty.
type sampleRow struct {
	start    int // offset in the sample
	cells    []string
	afterGap bool // an empty row comes before it
}

// A reading is the first rows of a table, as one separator divides them.
type reading struct {
	table  *Table
	rows   []sampleRow
	usual  int     // the commonest number of cells, other than one
	header int     // which of the rows it is
	width  int     // the header's number of cells
	fit    float64 // the share of the later rows that have as many; -1 if the header lacks the separator
}

func readingWith(t *Table, sample string, lineEnd byte, atEOF bool) reading {
	r := reading{table: t, fit: -1}
	rows, counts, gap := rowFramer{table: t, lineEnd: lineEnd, limit: sampleSize}, map[int]int{}, false
	for start := 0; start < len(sample) && len(r.rows) < sampleRows; {
		n, v := rows.scan(sample[start:], atEOF)
		if v == unfinished && (len(r.rows) > 0 || len(sample) < sampleSize) {
			break
		} else if v == unfinished {
			n = len(sample) - start // a header too long for the sample still shows its separator
		}
		if text := trimLineEnd(sample[start : start+n]); IsEmptyRow(text, t.Separator) {
			gap = true
		} else {
			var b cellBuffer
			if b.split(t, text, maxColumns) != nil {
				b.cells = []string{text}
			}
			r.rows, gap = append(r.rows, sampleRow{start, b.cells, gap}), false
			counts[len(b.cells)]++
		}
		start += n
	}
	for _, row := range r.rows {
		if width := len(row.cells); width > 1 && counts[width] > counts[r.usual] {
			r.usual = width
		}
	}
	if r.header = r.findHeader(); len(r.rows) > 0 && len(r.rows[r.header].cells) > 1 {
		r.width, r.fit = len(r.rows[r.header].cells), r.fitBelow(r.header)
	}
	return r
}

// bestReading prefers the separator with which the most rows fit the header.
func bestReading(format Format, sample string, lineEnd byte, atEOF bool) reading {
	separators := ",;\t|"
	if format == TSV {
		separators = "\t,;|"
	}
	var readings []reading
	for _, separator := range []byte(separators) {
		t := &Table{Separator: separator, plainQuotes: separator == '\t', spaced: separator != '\t'}
		readings = append(readings, readingWith(t, sample, lineEnd, atEOF))
		if format == TSV && readings[0].width > 1 {
			break
		}
	}
	return slices.MaxFunc(readings, func(a, b reading) int {
		return cmp.Or(cmp.Compare(a.fit, b.fit), cmp.Compare(b.header, a.header), cmp.Compare(a.width, b.width), cmp.Compare(a.rarity(), b.rarity()))
	})
}

// rarity breaks a tie: a comma is likelier to be part of a name or a number than a semicolon or a tab is.
func (r reading) rarity() int {
	if r.width == 0 {
		return 0
	}
	return strings.IndexByte("|,;\t", r.table.Separator)
}

// findHeader looks past a title. Taking a header for a title would lose a row and misname
// the rest, so in doubt the first row is the header, and rows that do not fit it fail.
func (r reading) findHeader() int {
	onlyTitles, mostFilled := true, 0
	for i, row := range r.rows {
		filled := countFilled(row.cells)
		if i > 0 && len(row.cells) == r.usual && filled > mostFilled && r.fitBelow(i) >= 0.5 {
			// Any two of the three signs will do.
			if names := looksLikeNames(row.cells); row.afterGap && (onlyTitles || names) || onlyTitles && names {
				return i
			}
		}
		if isComment := strings.HasPrefix(row.cells[0], "#") && len(row.cells) != r.usual; isComment {
			continue
		}
		if filled >= r.usual {
			break
		}
		onlyTitles, mostFilled = onlyTitles && filled == 1 && row.cells[0] != "", max(mostFilled, filled)
	}
	return r.findLoneNames()
}

// findLoneNames looks past a title that is as wide as the table. It takes the first row
// that could be a header, if that is the only one, and every row below has a number or a date.
func (r reading) findLoneNames() int {
	const mostTitles = 10
	header := slices.IndexFunc(r.rows, func(row sampleRow) bool {
		return len(row.cells) > 1 && looksLikeNames(row.cells) && !strings.HasPrefix(row.cells[0], "#") && countFilled(row.cells[1:]) == len(row.cells)-1
	})
	if header <= 0 || header > mostTitles || r.fitBelow(header) < 0.5 || len(r.rows)-header <= header {
		return 0
	}
	names := r.rows[header].cells
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) ||
		slices.ContainsFunc(r.rows[header+1:], func(row sampleRow) bool { return looksLikeNames(row.cells) }) {
		return 0
	}
	return header
}

func (r reading) fitBelow(header int) float64 {
	fit, below := 0, r.rows[header+1:]
	for _, row := range below {
		if len(row.cells) == len(r.rows[header].cells) {
			fit++
		}
	}
	return float64(fit) / float64(max(len(below), 1))
}

func countFilled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if trimSpace(cell) != "" {
			n++
		}
	}
	return n
}

func looksLikeNames(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		cell = strings.TrimLeft(cell, " +-.")
		return cell != "" && cell[0] >= '0' && cell[0] <= '9'
	})
}

// sampleTable reads enough rows to judge by, or those that a slow pipe has so far.
func (w *window) sampleTable(format Format, lineEnd byte) reading {
	for deadline := time.Now().Add(patience); ; {
		text, final := w.sample()
		r := bestReading(format, text, lineEnd, w.atEOF() && len(text) == len(w.buf))
		switch {
		case final, len(r.rows) == sampleRows:
			return r
		case len(r.rows) < 2, r.fit == 0: // no event can come out yet
			w.fill()
			deadline = time.Now().Add(patience)
		case !w.fillWithin(time.Until(deadline)):
			return r
		}
	}
}

// readHeader finds the table's separator and columns, and passes over what is above its first row.
func (r *Reader) readHeader() error {
	found := r.sampleTable(r.layout.format, r.layout.lineEnd)
	table := found.table
	r.layout.table = table
	if len(found.rows) > 0 {
		r.pass(found.rows[found.header].start)
		if found.header > 0 {
			r.notify("%s:%d is read as the header; the title above it is passed over", r.layout.name, r.line)
		}
	}
	rows := &rowFramer{table: table, lineEnd: r.layout.lineEnd, limit: r.layout.maxEventSize}
	r.framer = rows
	for end := 0; ; {
		n, v := rows.scan(r.text()[end:], r.atEOF())
		end += n
		switch {
		case v == record && end > 0 && r.layout.isBlank(r.text()[:end]):
			r.pass(end)
			end = 0
		case v == record:
			defer r.pass(end)
			return r.nameColumns(strings.Clone(trimLineEnd(r.text()[:end])))
		case end > max(r.layout.maxEventSize, sampleSize):
			return errors.New("the header is longer than --max-event-size allows")
		case r.err != nil:
			return r.err
		default:
			r.fill()
		}
	}
}

func (r *Reader) nameColumns(header string) error {
	table := r.layout.table
	separator := string(rune(table.Separator))
	names := strings.TrimRight(header, separator+" ")
	spaces := strings.Count(names, separator+" ")
	table.spaced = table.spaced && spaces > 0 && spaces == strings.Count(names, separator)
	var b cellBuffer
	if err := b.split(table, header, maxColumns); err != nil {
		return fmt.Errorf("in the header: %w", err)
	}
	if !looksLikeUTF8(header) {
		r.notify("%s", StrayBytesNotice(r.layout.name, r.line))
	}
	// Of two fields with one name a script would see only the last.
	uses := make(map[string]int, len(b.cells))
	for i, cell := range b.cells {
		if b.cells[i] = strings.Trim(cell, " "); b.cells[i] != "" {
			table.named = i + 1
		}
		uses[b.cells[i]] = 0
	}
	renamed := false
	for i, name := range b.cells {
		uses[name]++
		for taken := uses[name] > 1; taken; {
			b.cells[i] = name + "_" + strconv.Itoa(uses[name])
			if _, taken = uses[b.cells[i]]; taken {
				uses[name]++
			}
			renamed = renamed || i < table.named
		}
	}
	if renamed {
		r.notify("%s:%d: the header repeats a name; its later columns end in _2, _3 and so on", r.layout.name, r.line)
	}
	table.Columns = b.cells
	return nil
}
