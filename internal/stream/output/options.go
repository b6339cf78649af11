// Package output writes events as NDJSON, as a table or as the text of one field, to a
// writer, a file, or files named by the events' fields.
//
// Writing has a parallel half and a serial one: each worker encodes events into a [Batch]
// of its own, and the [Destination] takes whole batches.
package output

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream/compress"
)

// Format says how events are written.
type Format string

// The formats.
const (
	Auto   Format = "" // a table if the path ends in .csv or .tsv, and otherwise NDJSON
	NDJSON Format = "ndjson"
	CSV    Format = "csv"
	TSV    Format = "tsv"
)

// Options says where and how to write. The zero value writes NDJSON to the writer.
type Options struct {
	// Path names the file; "" and "-" stand for the writer. Each {field} in it is filled from the event.
	Path      string
	Append    bool // add each batch to the file at once, and not all of them on Commit
	Overwrite bool // let a Path with fields replace files
	Sync      bool // with Append, a write returns only once its events are on the disk
	Format    Format
	Field     string   // write only the text of this field
	Columns   []string // the fields that a table is to hold; by default all, which must be those of the first event
	// NoFormulaGuard writes as it is the text of a cell that a spreadsheet would run.
	NoFormulaGuard bool
}

// ErrFieldWithFormat refuses a Field beside a Format.
var ErrFieldWithFormat = diag.Errorf("{OutputField} writes plain text, so it does not go with {OutputFormat}")

// unwritable lists the extensions under which plain text would pass for a damaged file.
var unwritable = []string{".xlsx", ".xls", ".ods", ".parquet", ".avro", ".orc", ".zip", ".7z", ".tar", ".tgz", ".bz2", ".xz", ".lz4"}

// Validate reports a mistake in the options.
func (o Options) Validate() error {
	switch {
	case !slices.Contains([]Format{Auto, NDJSON, CSV, TSV}, o.Format):
		return diag.Errorf("unknown {OutputFormat} %q: use ndjson, csv or tsv", o.Format)
	case o.Append && o.Overwrite:
		return diag.Errorf("{Append} and {Overwrite} contradict each other")
	case o.Field != "" && o.Format != Auto:
		return ErrFieldWithFormat
	case slices.Contains(unwritable, strings.ToLower(filepath.Ext(o.Path))):
		return diag.Errorf("{Output} %s: restamp cannot write that format; it writes NDJSON, .csv and .tsv, plain or as .gz or .zst", o.Path)
	case len(o.Columns) > 0 && !o.isTable():
		return diag.Errorf("{Columns} is for tables: add {OutputFormat} csv, or give {Output} a name that ends in .csv")
	}
	for i, name := range o.Columns {
		if slices.Contains(o.Columns[:i], name) {
			return diag.Errorf("{Columns} names %q twice", name)
		}
	}
	if o.Field != "" {
		if _, err := event.ParsePath(o.Field); err != nil {
			return diag.Errorf("{OutputField}: %w", err)
		}
	}
	_, err := parseTemplate(o.Path)
	return err
}

func (o Options) format() Format {
	switch _, ext := compress.ByName(o.Path); {
	case o.Format != Auto:
		return o.Format
	case o.Field == "" && ext == ".csv":
		return CSV
	case o.Field == "" && ext == ".tsv":
		return TSV
	}
	return NDJSON
}

func (o Options) isTable() bool { return o.format() != NDJSON }

// WritesJSON reports whether the events are written as JSON.
func (o Options) WritesJSON() bool { return !o.isTable() && o.Field == "" }

// WritesFile reports whether the events go elsewhere than to the writer.
func (o Options) WritesFile() bool { return o.Path != "" && o.Path != "-" }

// Owns reports whether a file is one that these options write, or could: to w, or under Path.
func (o Options) Owns(w io.Writer) func(path string, file fs.FileInfo) bool {
	route, _ := parseTemplate(o.Path) // validated
	if route.hasFields() {
		return route.matcher()
	}
	own, err := os.Stat(route.fixed[0])
	if f, ok := w.(*os.File); ok && !o.WritesFile() {
		own, err = f.Stat()
	}
	return func(_ string, file fs.FileInfo) bool { return err == nil && os.SameFile(own, file) }
}
