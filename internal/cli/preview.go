package cli

import (
	"bytes"
	"context"
	"iter"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/restamp/restamp/internal/authoring/preview"
	"github.com/restamp/restamp/internal/authoring/trial"
	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/stream/input"
)

// previewer is the state of restamp preview.
type previewer struct {
	*app
	program    programFlags
	reading    inputFlags
	count      uint
	all, watch bool

	// logged collects console output and notices, to be shown with the event that caused them.
	logged bytes.Buffer

	windowed bool // --since or --until is given
}

func (a *app) previewCommand() *cobra.Command {
	v := &previewer{app: a}
	cmd := &cobra.Command{
		Use:   "preview {SCRIPT | PIPELINE | -e CODE} [FILE...]",
		Short: "Show what a script does to the first events, field by field",
		Long: `Run a script or a pipeline on the first events, and show each as a difference: - is a
value before, + a value after, > console output and ! an error. Nothing is written to a file.`,
		Example: `  restamp preview clean.js app.log
  restamp preview --watch -n 3 clean.js events.ndjson
  grep ERROR app.log | restamp preview clean.js`,
		RunE: func(cmd *cobra.Command, args []string) error { return v.run(cmd.Context(), args) },
	}
	v.program.register(cmd, v.register, v.reading.register)
	return cmd
}

func (v *previewer) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.UintVarP(&v.count, "count", "n", 5, "show the first `N` events; 0 shows all")
	flags.BoolVarP(&v.watch, "watch", "w", false, "draw again when the script, or a file that it uses, is saved")
	flags.BoolVar(&v.all, "all", false, "show every unchanged field, and cut no line short")
}

func (v *previewer) run(ctx context.Context, args []string) error {
	options, err := v.options(&v.program.scriptFlags, v.reading.maxEventSize)
	if err != nil {
		return err
	}
	options.Logger = v.pageLogger()
	v.windowed = options.HasWindow()
	if v.watch {
		return v.keepDrawing(ctx, args, options)
	}
	p, paths, err := v.program.load(args, options)
	if err != nil {
		return err
	}
	_, samples, err := v.samples(paths)
	if err != nil {
		return err
	}
	width, _ := termtext.Size(v.stdout)
	page := preview.NewPage(v.stdout, termtext.PainterFor(v.stdout), width, v.all)
	if err := v.draw(ctx, page, p, samples); err != nil {
		return exitWith(statusIO, err)
	}
	if err := v.print(page.Summary() + "\n"); err != nil || !page.Failed() {
		return err
	}
	return exitWith(statusEventsFailed, nil)
}

func (v *previewer) pageLogger() *slog.Logger { return (&app{stderr: &v.logged}).logger() }

func (v *previewer) samples(paths []string) ([]input.Source, iter.Seq2[trial.Sample, error], error) {
	options, err := v.reading.inputOptions()
	if err != nil {
		return nil, nil, err
	}
	sources, err := input.Files(paths, v.stdin)
	if err != nil {
		return nil, nil, exitWith(statusIO, err)
	}
	limit := int(v.count)
	if v.windowed {
		limit = 0 // only draw can tell which events count
	}
	return sources, trial.Samples(sources, options, limit, v.note), nil
}

func (v *previewer) draw(ctx context.Context, page *preview.Page, p *engine.Engine, samples iter.Seq2[trial.Sample, error]) error {
	worker, err := p.Borrow(ctx)
	if err != nil {
		return err
	}
	defer worker.Release()
	mistakes, err := worker.Check()
	if err != nil {
		return err
	}
	for _, mistake := range mistakes {
		page.Mistake(mistake)
	}
	shown := 0
	for sample, err := range samples {
		if err != nil {
			return err
		}
		outcome := sample.Run(ctx, worker)
		if outcome.Rejected == nil && worker.IsOutsideWindow() {
			continue
		}
		page.Event(sample, outcome, v.logged.String())
		v.logged.Reset()
		shown++
		if shown == int(v.count) {
			break
		}
	}
	outcome := trial.End(ctx, worker)
	page.End(outcome, v.logged.String())
	return nil
}
