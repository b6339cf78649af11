package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream/input"
)

// Destination is where events go. It is safe for concurrent use, and each batch is written
// in one piece. It must be ended with Commit or Abort.
type Destination struct {
	options Options
	name    string
	route   template
	field   *event.Path
	isTable bool
	sheet   atomic.Pointer[sheet] // nil until the columns are known

	lastInput atomic.Pointer[input.Origin] // see InputEnded

	expect   sync.Once
	expected []string // see ExpectColumns

	claims claims

	mu    sync.Mutex
	sink  sink
	ended bool // nothing more is written
	final bool // nor is anything to be removed
}

// A sink stores encoded events. The Destination calls one method at a time, except for sync.
type sink interface {
	// write adds text to the file at path, which is "" unless the events are routed.
	write(path string, text []byte) error
	// flush is called after each batch.
	flush() error
	// sync puts what has been appended on the disk.
	sync() error
	commit() error
	abort()
	// replaces reports whether commit would replace any file, and whether one that is an input.
	replaces() (file, input bool)
	keepsUnwritten() bool
	salvage() (aside string, unwritten []byte)
}

var errEnded = errors.New("the output is closed")

// Open prepares to write. It needs the inputs in order to tell when the output is one of them.
func Open(o Options, w io.Writer, inputs []input.Source) (*Destination, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	d := &Destination{options: o, name: o.Path, isTable: o.isTable()}
	d.route, _ = parseTemplate(o.Path) // validated, as is the field
	if o.Field != "" {
		field, _ := event.ParsePath(o.Field)
		d.field = &field
	}
	var err error
	d.sink, err = d.openSink(w, inputs)
	if err != nil {
		return nil, newWriteError(d.name, err)
	}
	return d, nil
}

func (d *Destination) openSink(w io.Writer, inputs []input.Source) (sink, error) {
	if d.route.hasFields() {
		return newRouter(d, inputs), nil
	}
	path := d.route.fixed[0]
	var writerInfo fs.FileInfo
	if f, ok := w.(*os.File); ok {
		writerInfo, _ = f.Stat() // if this fails, so will writing
	}
	existing, err := os.Stat(path)
	switch {
	case path == "", path == "-", path == "/dev/stdout" && w != nil:
		d.name = "the output"
		if writerInfo != nil && writerInfo.Size() > 0 && input.Includes(inputs, writerInfo) {
			return nil, errAppendToInput
		}
		return &writerSink{w: w, header: d.header}, nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err == nil && !existing.Mode().IsRegular():
		return openDevice(path, d.header)
	case !d.options.Append && !namesDescriptor(path):
		return openReplacement(path, d.header, inputs)
	case existing != nil && input.Includes(inputs, existing):
		return nil, errAppendToInput
	}
	return openAppended(d, path)
}

// namesDescriptor reports whether path stands for a file that the shell has opened, perhaps
// with >>. Replacing that file would lose what it holds.
func namesDescriptor(path string) bool {
	return path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

var errAppendToInput = diag.Errorf("it is also an input, so the run would read its own output; use {Output} without {Append} to change a file in place")

// Settled reports whether batches can be filled in any order. Until the first event has
// given a table its columns, they cannot.
func (d *Destination) Settled() bool { return !d.isTable || d.sheet.Load() != nil }

// Write writes a batch. With Options.Append, or to a writer, its events are out when Write returns.
func (d *Destination) Write(b *Batch) error {
	if len(b.text) == 0 {
		return nil
	}
	return d.write(func() error {
		if len(b.routes) == 0 {
			return d.sink.write("", b.text)
		}
		start := 0
		for i, to := range b.routes {
			if i+1 < len(b.routes) && b.pathAt(i) == b.pathAt(i+1) {
				continue
			}
			if err := d.sink.write(b.pathAt(i), b.text[start:to.text]); err != nil {
				return err
			}
			start = to.text
		}
		return nil
	})
}

// Partitioned reports whether events choose their files.
func (d *Destination) Partitioned() bool { return d.route.hasFields() }

// WritesJSON is [Options.WritesJSON].
func (d *Destination) WritesJSON() bool { return d.options.WritesJSON() }

// TakesVerbatim reports whether the output is plain NDJSON, in which a line can stand without being understood.
func (d *Destination) TakesVerbatim() bool {
	return !d.isTable && d.field == nil && !d.route.hasFields()
}

// WriteVerbatim copies one line, of any length, to a Destination that TakesVerbatim.
func (d *Destination) WriteVerbatim(line io.Reader) error {
	var readErr error
	err := d.write(func() error {
		for buf := make([]byte, 64<<10); readErr == nil; {
			var n int
			n, readErr = line.Read(buf)
			if err := d.sink.write("", buf[:n]); err != nil {
				return err
			}
		}
		return d.sink.write("", []byte{'\n'})
	})
	if err == nil && !errors.Is(readErr, io.EOF) {
		return readErr
	}
	return err
}

func (d *Destination) write(toSink func() error) error {
	d.mu.Lock()
	err := errEnded
	if !d.ended {
		if err = toSink(); err == nil {
			err = d.sink.flush()
		}
	}
	d.mu.Unlock()
	if err == nil && d.options.Sync {
		err = d.sink.sync() // outside the lock, so that concurrent writers share one wait for the disk
	}
	return newWriteError(d.name, err)
}

// Withholds reports whether nothing reaches the output before Commit.
func (d *Destination) Withholds() bool {
	_, replaces := d.sink.(*replacement)
	return replaces || d.Partitioned() && !d.options.Append
}

// ReplacesInput reports whether Commit would replace a file that is also an input.
func (d *Destination) ReplacesInput() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, input := d.sink.replaces()
	return input
}

// Replaces reports whether Commit would replace any file.
func (d *Destination) Replaces() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	file, _ := d.sink.replaces()
	return file
}

// KeepsUnwritten reports whether a batch that Write fails on is still taken, for Salvage to return.
func (d *Destination) KeepsUnwritten() bool { return d.sink.keepsUnwritten() }

// Salvage ends the output in place of Commit, or after that has failed. It returns the name under which
// it has left what was withheld, if anything was, and the text that it could not write at all.
func (d *Destination) Salvage() (aside string, unwritten []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ended, d.final = true, true
	return d.sink.salvage()
}

// Commit ends the output and gives files their final names. If it fails, Abort or Salvage must follow.
func (d *Destination) Commit() error {
	if d.isTable {
		d.settleOn(nil, input.Origin{}) // with Options.Columns, a table with no rows still gets its header
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ended {
		return errEnded
	}
	d.ended = true
	err := d.sink.commit()
	d.final = err == nil
	return newWriteError(d.name, err)
}

// Abort ends the output and removes whatever is not yet under its final name. After Commit it does nothing.
func (d *Destination) Abort() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.final {
		d.ended, d.final = true, true
		d.sink.abort()
	}
}
