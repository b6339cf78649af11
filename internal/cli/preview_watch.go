package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/restamp/restamp/internal/authoring/preview"
	"github.com/restamp/restamp/internal/authoring/trial"
	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/engine/load"
	"github.com/restamp/restamp/internal/parse/lookup"
	"github.com/restamp/restamp/internal/stream/input"
)

// repeatableSamples reads files anew for each drawing, as a run would. What comes from a pipe is read once.
func (v *previewer) repeatableSamples(paths []string) (iter.Seq2[trial.Sample, error], error) {
	sources, samples, err := v.samples(paths)
	if err != nil || input.AllRereadable(sources) {
		return samples, err
	}
	var kept []trial.Sample
	for sample, err := range samples {
		if err != nil {
			return nil, exitWith(statusIO, err)
		}
		sample.Series = nil // its chunk is about to go
		kept = append(kept, sample)
		if len(kept) == int(v.count) {
			break
		}
	}
	return func(yield func(trial.Sample, error) bool) {
		for _, sample := range kept {
			if !yield(sample, nil) {
				return
			}
		}
	}, nil
}

func (v *previewer) keepDrawing(ctx context.Context, args []string, options engine.Options) error {
	if len(args) == 0 || len(v.program.code) > 0 {
		return errors.New("--watch needs a script or a pipeline in a file")
	}
	if _, err := os.Stat(args[0]); err != nil {
		return err
	}
	again, err := v.repeatableSamples(args[1:])
	if err != nil {
		return err
	}
	render := func() (string, []string) { return v.frame(ctx, args[0], options, again) }
	show := func(frame string) error {
		_, err := fmt.Fprint(v.stdout, frame)
		return err
	}
	if err := preview.Watch(ctx, args[0], render, show); err != nil {
		return exitWith(statusIO, err)
	}
	return nil
}

// frame loads the script afresh, and returns one drawing and the files that it depends on.
// On a terminal the drawing replaces the last, and is cut to fit above a status line.
func (v *previewer) frame(ctx context.Context, path string, options engine.Options, samples iter.Seq2[trial.Sample, error]) (frame string, files []string) {
	var text strings.Builder
	width, height := termtext.Size(v.stdout)
	page := preview.NewPage(&text, termtext.PainterFor(v.stdout), width, v.all)
	v.logged.Reset()
	options.Logger = v.pageLogger() // a new one gives its notices again
	p, err := load.File(path, options)
	if err == nil {
		files, err = p.Files(), v.draw(ctx, page, p, samples)
	}
	summary := page.Summary()
	if err != nil {
		page.Mistake(err)
		summary = "The script did not load."
	}
	if mistake, ok := errors.AsType[*diag.Error](err); ok {
		files = append(files, mistake.File)
	}
	if table, ok := errors.AsType[*lookup.FileError](err); ok {
		files = append(files, table.Path)
	}
	status := fmt.Sprintf("%s  [%s, watching; Ctrl-C ends]", summary, time.Now().Format(time.TimeOnly))
	if height == 0 {
		return text.String() + status + "\n\n", files
	}
	const home, erase = "\x1b[H", "\x1b[2J"
	return home + erase + preview.Fit(text.String(), width, height-2) + termtext.Shorten(status, width) + "\n", files
}
