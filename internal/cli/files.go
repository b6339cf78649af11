package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/restamp/restamp/internal/input"
	"github.com/restamp/restamp/internal/output"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/pipeline"
)

// process runs a pipeline from files to the output.
func (a *app) process(ctx context.Context, p *pipeline.Pipeline, paths []string, f *fileFlags) error {
	inputOptions, inputErr := f.inputOptions()
	outputOptions, outputErr := f.outputOptions()
	if err := cmp.Or(inputErr, outputErr); err != nil {
		return err
	}
	sources, err := input.Files(paths, a.stdin)
	if err != nil {
		return exitWith(statusIO, err)
	}
	if err := f.checkRejectsPath(sources); err != nil {
		return err
	}
	signals := catchSignals(ctx)
	defer signals.release()
	destination, err := output.Open(outputOptions, a.stdout, sources)
	if err != nil {
		return exitWith(statusIO, err)
	}
	defer destination.Abort()
	rejects, err := a.openRejects(f, sources, destination)
	if err != nil {
		return exitWith(statusIO, err)
	}

	defer relaxCollector(int(f.workers))()
	failures := failureLog{app: a, rejects: rejects, announced: f.rejects != ""}
	progress := a.startProgress(sources, f.writesFile())
	stats, err := p.Process(signals.ctx, sources, destination, stream.Config{
		Workers:  int(f.workers),
		Input:    inputOptions,
		OnError:  policies[f.onError],
		Report:   failures.report,
		Notice:   func(text string) { a.say("note: %s", text) },
		Progress: progress.update,
	})
	err = cmp.Or(signals.endOfRun(), err)
	progress.stop()
	closeErr := rejects.Close()
	failures.summarise(stats)
	if closeErr != nil {
		return exitWith(statusIO, errors.Join(err, closeErr))
	}

	if err := f.conclude(sources, destination, stats, err, p.MissingField()); err != nil {
		return err
	}
	progress.summarise(stats)
	if stats.Failed() {
		return exitWith(statusEventsFailed, nil)
	}
	return nil
}

// conclude commits the output, or returns the exit status of a run whose output must not appear.
func (f *fileFlags) conclude(sources []input.Source, destination *output.Destination, stats stream.Stats, runErr, missingField error) error {
	withheld := func(err error) error {
		if !destination.Withholds() {
			return err
		}
		return fmt.Errorf("%w; nothing was written to %s", err, f.Path)
	}
	failure := missingField
	if _, stopped := errors.AsType[*stream.StopError](runErr); stopped {
		failure, runErr = errors.New(runErr.Error()), nil // without its cause, whose excerpt of the script has been shown
	}
	caught, interrupted := errors.AsType[signalError](runErr)
	switch {
	case output.IsClosedPipe(runErr):
		return nil
	case interrupted:
		return exitWith(caught.status(), withheld(runErr))
	case runErr != nil:
		return exitWith(statusIO, runErr)
	case failure != nil && (!fromPipe(sources) || destination.ReplacesInput()): // a pipe's events exist nowhere else
		return exitWith(statusEventsFailed, withheld(failure))
	case stats.Rejected > 0 && f.rejects == "" && destination.ReplacesInput():
		return exitWith(statusEventsFailed, fmt.Errorf(
			"%s is left as it was, since replacing it would lose the rejected events; give --rejects FILE to store them", f.Path))
	}
	if err := destination.Commit(); err != nil && !output.IsClosedPipe(err) {
		return exitWith(statusIO, err)
	}
	if failure != nil {
		return exitWith(statusEventsFailed, failure)
	}
	return nil
}

func (f *fileFlags) writesFile() bool { return f.Path != "" && f.Path != "-" }

// checkRejectsPath refuses a rejects file that would destroy an input or be destroyed by the output.
func (f *fileFlags) checkRejectsPath(sources []input.Source) error {
	if f.rejects == "" {
		return nil
	}
	rejects, err := os.Stat(f.rejects)
	switch {
	case f.rejects == "-":
		return errors.New("--rejects takes the name of a file")
	case err == nil && !rejects.Mode().IsRegular():
		return nil
	case err == nil && input.Includes(sources, rejects):
		return fmt.Errorf("--rejects %s is also an input; give it another name", f.rejects)
	case f.writesFile() && samePlace(f.rejects, f.Path):
		return fmt.Errorf("--rejects %s is also the output; give it another name", f.rejects)
	}
	if _, compression := input.Extension(f.rejects); compression != "" {
		return fmt.Errorf("--rejects %s: rejects are not compressed, so leave out %s", f.rejects, compression)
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

// openRejects empties the rejects file only if the run could be repeated, and what the file holds is not the only copy.
func (a *app) openRejects(f *fileFlags, sources []input.Source, destination *output.Destination) (*stream.RejectsFile, error) {
	if f.rejects == "" {
		return stream.TemporaryRejects(), nil
	}
	appending := f.Append || fromPipe(sources) || destination.ReplacesInput()
	if !appending && input.HoldsOnlyCopy(f.rejects) {
		appending = true
		a.say("note: %s is added to and not emptied, since its events came from a pipe or a file that has changed", f.rejects)
	}
	return stream.OpenRejects(f.rejects, appending)
}

// fromPipe reports whether some of the input cannot be read again.
func fromPipe(sources []input.Source) bool {
	return slices.ContainsFunc(sources, func(s input.Source) bool { return !s.Rereadable() })
}
