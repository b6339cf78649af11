package lookup

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/restamp/restamp/internal/stream/input"
)

// Source is a table's file.
type Source struct {
	Path   string // stands for it in messages
	Open   func() (fs.File, error)
	Limit  int64 // the most bytes that the table may take
	Notice func(error)
}

// read reads a table as any input is read: its separator and header are found, and it may be compressed.
func (s Source) read(kind Kind) (*Table, error) {
	options := input.Options{Format: input.CSV}
	if strings.Contains(strings.ToLower(s.Path), ".tsv") {
		options.Format = input.TSV
	}
	if kind == Regex { // the name of a single column would pass for a title, above rows with bars in them
		options.Header = 1
	}
	var size int64
	source := input.Source{Name: s.Path, Open: func() (io.ReadCloser, error) {
		f, err := s.Open()
		if err != nil {
			return nil, err
		}
		if info, err := f.Stat(); err == nil {
			size = info.Size()
		}
		return f, nil
	}}
	columns, err := readColumns(source, options)
	if err != nil {
		return nil, err
	}
	// Growing by steps would leave several times the table as garbage.
	t := &Table{Columns: columns, path: s.Path, cells: make([]byte, 0, min(size+size/4, s.Limit))}
	cells := make([]string, len(columns))
	for item, err := range input.Events([]input.Source{source}, options, s.Notice) {
		switch {
		case err != nil:
			return nil, err
		case item.Err != nil && !utf8.ValidString(item.Text):
			return nil, fmt.Errorf("%s:%d: the row has bytes that are not UTF-8; save the table as UTF-8", s.Path, item.Source.Line)
		case item.Err != nil:
			return nil, fmt.Errorf("%s:%d: %w", s.Path, item.Source.Line, item.Err)
		case int64(len(t.cells)) > s.Limit:
			return nil, fmt.Errorf("%s takes more than %d MiB, which is half of the limit on memory", s.Path, s.Limit>>20)
		}
		for i, name := range columns {
			cells[i] = item.Event.Get(name).Text()
		}
		t.add(item.Source.Line, cells)
	}
	return t, nil
}

// readColumns refuses a file with no header, as a failed export leaves. As a list of what to block, it would let all through.
func readColumns(source input.Source, options input.Options) ([]string, error) {
	r, err := input.NewReader(source, options)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	table := r.Origin().Table
	if table == nil || len(table.Named()) == 0 {
		return nil, fmt.Errorf("%s is empty; a table needs at least its header", source.Name)
	}
	return slices.Clone(table.Named()), nil
}
