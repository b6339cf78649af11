package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/restamp/restamp/internal/input"
	"github.com/restamp/restamp/internal/output"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/pipeline"
)

// shownFailures is how many failures of each kind are described on standard error.
const shownFailures = 10

// process runs a pipeline from files to the output.
func (a *app) process(ctx context.Context, p *pipeline.Pipeline, paths []string, f *fileFlags) error {
	inputOptions, err := f.inputOptions()
	if err != nil {
		return err
	}
	outputOptions, err := f.outputOptions()
	if err != nil {
		return err
	}
	sources, err := input.Files(paths, a.stdin)
	if err != nil {
		return exitWith(statusIO, err)
	}
	destination, err := output.Open(outputOptions, a.stdout, sources)
	if err != nil {
		return exitWith(statusIO, err)
	}
	defer destination.Abort()
	rejects := stream.TemporaryRejects()
	if f.rejects != "" {
		if rejects, err = stream.OpenRejects(f.rejects, f.Append); err != nil {
			return exitWith(statusIO, err)
		}
	}

	defer relaxCollector(int(f.workers))()
	failures := 0
	stats, err := p.Process(ctx, sources, destination, stream.Config{
		Workers: int(f.workers),
		Input:   inputOptions,
		OnError: policies[f.onError],
		Notice:  func(text string) { a.say("note: %s", text) },
		Report: func(failure stream.Failure) error {
			if failures++; failures <= shownFailures {
				a.printError(fmt.Sprintf("%s:%d: ", failure.File, failure.Line), failure.Err)
			}
			return rejects.Add(failure)
		},
	})
	_, stopped := errors.AsType[*stream.StopError](err)
	if closeErr := rejects.Close(); closeErr != nil || err != nil && !stopped {
		return exitWith(statusIO, errors.Join(err, closeErr))
	}
	if stats.Failed() {
		a.say("%d of %d events rejected, %d values not converted %s", stats.Rejected, stats.Read, stats.Unconverted, rejects.Path())
	}
	if destination.ReplacesInput() && (stopped || stats.Rejected > 0 && f.rejects == "") {
		return exitWith(statusEventsFailed, errors.New("the input was left as it was"))
	}
	if err := destination.Commit(); err != nil {
		return exitWith(statusIO, err)
	}
	if err := errors.Join(err, p.MissingField()); err != nil || stats.Failed() {
		return exitWith(statusEventsFailed, err)
	}
	return nil
}
