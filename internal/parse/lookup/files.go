package lookup

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/restamp/restamp/internal/diag"
)

// Files are the tables of one script, by the name that it gives each. Once they are loaded it
// is safe for concurrent use. The zero value has none.
type Files struct {
	tables map[string]*Table

	mutex   sync.Mutex
	indexes map[Request]Index
}

// A Request names an index of a table.
type Request struct {
	Kind Kind
	File string
	Key  string // "" is the first column
}

// Load reads the table that a script knows as file, unless that has been done.
func (f *Files) Load(file string, kind Kind, source Source) (*Table, error) {
	if t := f.tables[file]; t != nil {
		return t, nil
	}
	t, err := source.read(kind)
	if err != nil {
		return nil, err
	}
	if f.tables == nil {
		f.tables, f.indexes = map[string]*Table{}, map[Request]Index{}
	}
	f.tables[file] = t
	return t, nil
}

// Paths returns those of the tables, in no order.
func (f *Files) Paths() (paths []string) {
	for _, t := range f.tables {
		paths = append(paths, t.path)
	}
	return paths
}

// FileError marks a mistake that a change to a table's file may mend.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string { return e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

// Index returns a table and its index, which is built when it is first asked for.
func (f *Files) Index(r Request) (*Table, Index, error) {
	t := f.tables[r.File]
	if t == nil {
		return nil, nil, errors.New("that table was not loaded: write its file's name in the call, as in C.Lookup('hosts.csv', 'host')")
	}
	column := 0
	if r.Key != "" {
		var err error
		column, err = t.Column(r.Key)
		if err != nil {
			return nil, nil, err
		}
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.indexes[r] == nil {
		index, err := t.newIndex(r.Kind, column)
		if err != nil {
			return nil, nil, err
		}
		f.indexes[r] = index
	}
	return t, f.indexes[r], nil
}

// Column returns the position of a column.
func (t *Table) Column(name string) (int, error) {
	column := slices.Index(t.Columns, name)
	if column < 0 {
		return 0, fmt.Errorf("%s has no such column; %s", t.path, diag.Suggest(name, t.Columns))
	}
	return column, nil
}
