// Package lookup holds tables that enrich events, and finds their rows by a key, an address
// or a pattern. Once built, a table and its indexes are only read, so all workers share them.
package lookup

import (
	"encoding/binary"
	"iter"

	"github.com/restamp/restamp/internal/event"
)

// Table keeps its rows end to end in one block, each cell after its length. A row is then
// one or two cache lines, and the collector has no pointers to follow however many there are.
type Table struct {
	Columns []string
	path    string
	cells   []byte
	count   int
}

// Row is one row of a table. It is where the row's first cell is.
type Row int

// add appends a copy of a row, which has a cell for each column. The line is for messages.
func (t *Table) add(line int, cells []string) {
	for _, cell := range cells {
		t.cells = append(binary.AppendUvarint(t.cells, uint64(len(cell))), cell...)
	}
	t.cells = binary.AppendUvarint(t.cells, uint64(line))
	t.count++
}

// Cell returns a row's text in a column.
func (t *Table) Cell(row Row, column int) string {
	length, start := t.number(t.skip(row, column))
	return event.View(t.cells[start : start+length])
}

// skip returns where a row goes on after some cells.
func (t *Table) skip(row Row, cells int) int {
	at := int(row)
	for range cells {
		length, start := t.number(at)
		at = start + length
	}
	return at
}

func (t *Table) number(at int) (n, next int) {
	if b := t.cells[at]; b < 0x80 {
		return int(b), at + 1
	}
	long, size := binary.Uvarint(t.cells[at:])
	return int(long), at + size
}

// rows yields each row with its line.
func (t *Table) rows() iter.Seq2[Row, int] {
	return func(yield func(Row, int) bool) {
		for row := Row(0); int(row) < len(t.cells); {
			line, next := t.number(t.skip(row, len(t.Columns)))
			if !yield(row, line) {
				return
			}
			row = Row(next)
		}
	}
}
