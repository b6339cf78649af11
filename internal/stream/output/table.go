package output

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/internal/stream/table"
)

// sheet is the shape of CSV or TSV output. It does not change once it is made.
type sheet struct {
	columns  []string
	position map[string]int
	table.Dialect
	header  []byte
	guards  bool               // against formulas
	selects bool               // fields that are not columns are left out
	nested  map[int]event.Path // the selected columns whose names can be read as paths
}

// newSheet makes a sheet. Of the columns, those among original came from another table's header.
func (d *Destination) newSheet(columns []string, separator byte, original []string) *sheet {
	t := &sheet{columns: columns, position: make(map[string]int, len(columns)), Dialect: table.Dialect{Separator: separator}}
	t.guards, t.selects, t.nested = !d.options.NoFormulaGuard, len(d.options.Columns) > 0, map[int]event.Path{}
	names := make([]event.Value, len(columns))
	for i, name := range columns {
		t.position[name], names[i] = i, event.Text(name)
		if path, err := event.ParsePath(name); err == nil && t.selects && strings.ContainsAny(name, ".[") {
			t.nested[i] = path
		}
	}
	t.header = t.appendCells(nil, names, original)
	return t
}

func (t *sheet) appendRow(b *Batch, ev *event.Object, from *input.Record) error {
	if len(t.columns) == 0 {
		return diag.Errorf("the first event has no fields to be the table's columns; name them with {Columns}")
	}
	if from != nil && from.IsBare(t.Separator) && t.appendEdited(b, ev, from) {
		return nil
	}
	b.cells = slices.Grow(b.cells[:0], len(t.columns))[:len(t.columns)]
	clear(b.cells)
	column := 0
	for i := range ev.Positions() {
		name, value := ev.KeyAt(i), ev.At(i)
		if value.Kind() == event.Missing {
			continue
		}
		if column >= len(t.columns) || t.columns[column] != name {
			var known bool
			column, known = t.position[name]
			if !known && t.selects {
				continue
			} else if !known {
				return diag.Errorf("the field %q is not a column of the table; choose the columns with {Columns}", termtext.Shorten(name, 60))
			}
		}
		b.cells[column] = value
		column++
	}
	for i, path := range t.nested {
		if b.cells[i].Kind() == event.Missing {
			b.cells[i] = path.Get(ev)
		}
	}
	var original []string
	if from != nil {
		original = from.Cells()
	}
	b.text = t.appendCells(b.text, b.cells, original)
	return nil
}

// appendEdited is appendRow for an event that still has the columns of its bare row, and otherwise
// reports false. It copies the cells that have not changed, which need no quotes and no guard.
func (t *sheet) appendEdited(b *Batch, ev *event.Object, from *input.Record) bool {
	columns := from.Origin().Table.Columns
	edited, ok := ev.EditedCells(columns)
	// The first input's names share their memory with the sheet's.
	if !ok || len(columns) != len(t.columns) || &columns[0] != &t.columns[0] && !slices.Equal(columns, t.columns) {
		return false
	}
	row, dst, copied, start := from.Text, b.text, 0, 0 // the last two are offsets in row
	for i, cell := range from.Cells()[:bits.Len64(edited)] {
		if edited>>i&1 != 0 {
			value := ev.At(i)
			text := value.Text()
			if kind := value.Kind(); kind == event.Missing || kind == event.Null || text == "" || text[0] <= ' ' || isFormula(text) {
				return false
			}
			dst, copied = t.AppendCell(append(dst, row[copied:start]...), text), start+len(cell)
		}
		start += len(cell) + 1
	}
	b.text = append(append(dst, row[copied:]...), '\n')
	return true
}

// appendCells appends one row. Text that is among original was in a table before, and stays as it is.
func (t *sheet) appendCells(dst []byte, cells []event.Value, original []string) []byte {
	start, found := len(dst), 0
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, t.Separator)
		}
		kind := cell.Kind()
		if kind == event.Missing || kind == event.Null {
			continue
		}
		text := cell.Text()
		if kind == event.String && t.guards && isFormula(text) {
			// Cells mostly keep their order, so looking on from the last match stays linear.
			if at := slices.Index(original[found:], text); at >= 0 {
				found += at
			} else if !slices.Contains(original[:found], text) {
				text = "'" + text
			}
		}
		dst = t.AppendCell(dst, text)
	}
	if row := event.View(dst[start:]); t.IsEmptyRow(row) { // quotes keep it from being passed over
		first, _, _ := strings.Cut(row, string(rune(t.Separator)))
		dst = slices.Insert(slices.Insert(dst, start+len(first), '"'), start, '"')
	}
	return append(dst, '\n')
}

// isFormula reports whether a spreadsheet would run text. A number with a sign is only a number.
func isFormula(text string) bool {
	for text != "" && (text[0] == '\t' || text[0] == '\r' || text[0] == '\n') {
		text = text[1:]
	}
	switch {
	case text == "":
		return false
	case text[0] == '+', text[0] == '-':
		return strings.Trim(text[1:], "0123456789.,") != ""
	}
	return text[0] == '=' || text[0] == '@'
}
