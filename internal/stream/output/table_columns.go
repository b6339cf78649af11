package output

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream/input"
)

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
