package output

import (
	"cmp"
	"errors"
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

// ExpectColumns names fields that a table is to have even if its first event lacks them. Only the first call counts.
func (d *Destination) ExpectColumns(names []string) { d.expect.Do(func() { d.expected = names }) }

// settle returns the table, whose shape the first caller decides.
func (d *Destination) settle(ev *event.Object, from *input.Record) *sheet {
	if t := d.sheet.Load(); t != nil {
		return t
	}
	var columns []string
	for name := range ev.All() {
		columns = append(columns, strings.Clone(name))
	}
	for _, name := range d.expected {
		if !slices.Contains(columns, name) {
			columns = append(columns, name)
		}
	}
	var source input.Origin
	if from != nil {
		source = from.Origin()
	} else if last := d.lastInput.Load(); last != nil {
		source = *last
	}
	return d.settleOn(columns, source)
}

// settleOn gives the table these columns, unless the options name others.
func (d *Destination) settleOn(columns []string, source input.Origin) *sheet {
	original, separator := d.options.Columns, cmp.Or(source.Separator, ',')
	if len(original) > 0 {
		columns = original
	} else if len(columns) == 0 {
		return &sheet{} // an empty event must not decide that there are no columns
	}
	if source.Table != nil {
		if slices.Equal(columns, source.Table.Columns) {
			columns = source.Table.Columns // names that share their memory are quick to compare
		}
		original = slices.Concat(original, source.Table.Columns)
	}
	switch {
	case d.options.format() == TSV:
		separator = '\t'
	case source.Format == input.CSV && source.Table != nil:
		separator = source.Table.Separator
	}
	d.sheet.CompareAndSwap(nil, d.newSheet(columns, separator, original))
	return d.sheet.Load()
}

// InputEnded keeps the separator of an input for events that are made after it. If it was a table with
// no events, its header goes to the output. A file that grows is left to get its columns from a real event.
func (d *Destination) InputEnded(source input.Origin, events int64) {
	d.lastInput.Store(&source)
	if events == 0 && d.isTable && !d.options.Append && source.Table != nil {
		d.settleOn(source.Table.Named(), source)
	}
}

// header returns what a new file starts with.
func (d *Destination) header() []byte {
	if t := d.sheet.Load(); t != nil {
		return t.header
	}
	return nil
}

// adoptHeader makes rows fit the table at path, to which they are to be added.
func (d *Destination) adoptHeader(path string) error {
	if !d.isTable {
		return nil
	}
	sources, err := input.Files([]string{path}, nil)
	if err != nil {
		return err
	}
	r, err := input.NewReader(sources[0], input.Options{Format: input.Format(d.options.format()), ChunkSize: 64 << 10})
	if err != nil {
		return err
	}
	defer r.Close()
	existing := r.Origin().Table
	d.sheet.CompareAndSwap(nil, d.newSheet(existing.Columns, existing.Separator, existing.Columns))
	t := d.sheet.Load()
	if !slices.Equal(t.columns, existing.Columns) || t.Separator != existing.Separator && len(t.columns) > 1 ||
		len(d.options.Columns) > 0 && !slices.Equal(d.options.Columns, existing.Columns) {
		return errors.New("the table that is there has other columns or another separator, so rows cannot be added to it")
	}
	return nil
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
