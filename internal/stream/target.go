package stream

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/stream/compress"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/internal/stream/output"
	"github.com/restamp/restamp/internal/stream/rejects"
)

// TargetOptions say where the events of a run go.
type TargetOptions struct {
	output.Options
	// Rejects names the file for rejected events.
	Rejects string
	// Rescue, if there is no Rejects, stores in a temporary file those that exist nowhere else.
	// Without it the caller must take them from its Report, or still have them.
	Rescue bool
}

// Validate reports a mistake in the options, such as a rejects file that would destroy an input
// or be destroyed by the output.
func (o TargetOptions) Validate(sources []input.Source) error {
	if err := o.Options.Validate(); err != nil || o.Rejects == "" {
		return err
	}
	info, err := os.Stat(o.Rejects)
	switch codec, _ := compress.ByName(o.Rejects); {
	case o.Rejects == "-":
		return diag.Errorf("{Rejects} takes the name of a file")
	case err == nil && !info.Mode().IsRegular():
	case err == nil && input.Includes(sources, info):
		return diag.Errorf("{Rejects} %s is also an input; give it another name", o.Rejects)
	case o.WritesFile() && samePlace(o.Rejects, o.Path):
		return diag.Errorf("{Rejects} %s is also the output; give it another name", o.Rejects)
	case codec != nil:
		return diag.Errorf("{Rejects} %s: rejects are not compressed, so leave out %s", o.Rejects, filepath.Ext(o.Rejects))
	}
	return nil
}

// samePlace reports whether two paths name one file, which need not exist yet.
func samePlace(a, b string) bool {
	same := func(a, b string) bool {
		infoA, errA := os.Stat(a)
		infoB, errB := os.Stat(b)
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	return same(a, b) || filepath.Base(a) == filepath.Base(b) && same(filepath.Dir(a), filepath.Dir(b))
}

// Target is where events end up: the output, and the rejects file. It alone decides what is
// committed and what is withheld, so that no event is lost. Several runs may share one.
type Target struct {
	Output *output.Destination

	options TargetOptions
	rejects *rejects.File // may be nil
	piped   bool          // some of the input cannot be read again
	opening error         // a notice, if opening called for one
	// drafts holds back the rejects of files until the output is committed. Without that the
	// run is to be repeated, and a rejects file that only grows would then have them twice.
	drafts bool
	// spare takes over, for the rest of a run's end, once rejects has failed.
	spare         *rejects.File
	rejectsFailed error
	holdsPiped    atomic.Bool // the output has been given the results of events from a pipe
}

// OpenTarget prepares for the events of the sources. Unless o has a path, they go to w. It must be ended with End.
func OpenTarget(o TargetOptions, w io.Writer, sources []input.Source) (*Target, error) {
	if err := o.Validate(sources); err != nil {
		return nil, err
	}
	destination, err := output.Open(o.Options, w, sources)
	if err != nil {
		return nil, err
	}
	t := &Target{Output: destination, options: o, piped: !input.AllRereadable(sources)}
	if err := t.openRejects(); err != nil {
		destination.Abort()
		return nil, err
	}
	return t, nil
}

// openRejects empties the rejects file only if the run could be repeated, and what the file holds is not the only copy.
func (t *Target) openRejects() (err error) {
	path := t.options.Rejects
	if path == "" {
		if t.options.Rescue {
			t.rejects = rejects.Temporary()
		}
		return nil
	}
	renew := !t.options.Append && !t.piped && !t.Output.ReplacesInput()
	var kept bool
	t.rejects, kept, err = rejects.Open(path, renew)
	if kept {
		t.opening = fmt.Errorf("%s is added to and not emptied, since its events came from a pipe or a file that has changed", path)
	}
	t.drafts = (kept || !renew) && t.Output.Withholds()
	return err
}

// RejectsPath returns the name of the file in which rejected events have been stored, or "" if none has.
// If that file filled up, the name of a second follows it.
func (t *Target) RejectsPath() string {
	if t.rejects == nil {
		return ""
	}
	if t.spare != nil {
		return strings.TrimSpace(t.rejects.Path() + " " + t.spare.Path())
	}
	return t.rejects.Path()
}

// stores reports whether there is a place for the rejected events of a source.
func (t *Target) stores(from input.Origin) bool {
	return t.rejects != nil && (t.options.Rejects != "" || !from.Rereadable)
}

func (t *Target) store(n *note, rest io.Reader, notify func(error)) error {
	if t.drafts && n.rereadable {
		return t.rejects.Draft(n.entry, diag.ForUsers(n.Err), rest)
	}
	if n.rereadable {
		return t.rejects.Add([]rejects.Entry{n.entry}, diag.ForUsers(n.Err), rest)
	}
	named := t.options.Rejects != "" || t.RejectsPath() != ""
	err := t.add([]rejects.Entry{n.entry}, diag.ForUsers(n.Err), rest)
	if !named && t.RejectsPath() != "" { // a run on a pipe may never reach its summary
		notify(fmt.Errorf("rejected events from a pipe are stored in %s", t.RejectsPath()))
	}
	return err
}

// add stores events that exist nowhere else. If the rejects file fails, the temporary folder may be on another disk.
func (t *Target) add(entries []rejects.Entry, cause string, rest io.Reader) error {
	err := t.rejects.Add(entries, cause, rest)
	if !errors.Is(err, rejects.ErrNotStored) || !t.options.Rescue || t.options.Rejects == "" || rest != nil {
		return err
	}
	if t.spare == nil {
		t.spare, t.rejectsFailed = rejects.Temporary(), err
	}
	return t.spare.Add(entries, cause, nil)
}

// Inputs returns the sources without the run's own output and rejects, where a folder has brought those in.
func (o TargetOptions) Inputs(sources []input.Source, w io.Writer) []input.Source {
	isOutput := o.Owns(w)
	rejects, err := os.Stat(o.Rejects)
	return input.Without(sources, func(path string, file fs.FileInfo) bool {
		return isOutput(path, file) || err == nil && os.SameFile(rejects, file)
	})
}
