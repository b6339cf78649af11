package pipeline

import (
	"context"

	"github.com/restamp/restamp/internal/clock"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/jsruntime"
	"github.com/restamp/restamp/timelib"
)

// worker holds what one goroutine needs to run the steps.
type worker struct {
	pipeline *Pipeline
	steps    []stepState
	defaults timelib.Defaults

	// These are for Pipeline.Run.
	event    event.Object
	noSource event.Source
	results  collector
}

type stepState struct {
	condition, script *jsruntime.Worker
	emitted           event.Object
	conversion        conversionState
}

func (p *Pipeline) newWorker() (*worker, error) {
	w := &worker{
		pipeline: p,
		steps:    make([]stepState, len(p.steps)),
		defaults: timelib.Defaults{Year: p.options.Year, Order: p.options.DateOrder},
	}
	var err error
	runtimeOf := func(program *jsruntime.Program) (runtime *jsruntime.Worker) {
		if program != nil && err == nil {
			runtime, err = program.NewWorker()
		}
		return runtime
	}
	for i, s := range p.steps {
		w.steps[i].condition, w.steps[i].script = runtimeOf(s.condition), runtimeOf(s.script)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (w *worker) onStuck(giveUp func(error)) {
	for i := range w.steps {
		for _, runtime := range []*jsruntime.Worker{w.steps[i].condition, w.steps[i].script} {
			if runtime != nil {
				runtime.OnStuck(giveUp)
			}
		}
	}
}

// Apply implements stream.Transform.
func (w *worker) Apply(ctx context.Context, ev *event.Object, source *event.Source, out stream.Results) error {
	return w.applyFrom(ctx, 0, ev, false, source, out)
}

// applyFrom takes ev, and whatever is emitted on the way, through the steps from first on.
func (w *worker) applyFrom(ctx context.Context, first int, ev *event.Object, emitted bool, source *event.Source, out stream.Results) error {
	for i := first; i < len(w.steps); i++ {
		state := &w.steps[i]
		if state.condition != nil {
			outcome, err := state.condition.Apply(ctx, ev, source)
			if err != nil {
				return err
			}
			if outcome.Dropped {
				continue
			}
		}
		if state.script == nil {
			clock.Set(&w.defaults, w.pipeline.options.Now, w.pipeline.options.YearFromFile, source.ModTime)
			w.pipeline.steps[i].conversion.apply(ev, &state.conversion, &w.defaults, out)
			continue
		}
		outcome, err := state.script.Apply(ctx, ev, source)
		if err != nil {
			return err
		}
		if !outcome.Dropped && len(outcome.Emitted) == 0 {
			continue
		}
		if !outcome.Dropped {
			err = w.applyFrom(ctx, i+1, ev, emitted, source, out)
		}
		for _, text := range outcome.Emitted {
			if err == nil {
				state.emitted.Load(text)
				err = w.applyFrom(ctx, i+1, &state.emitted, true, source, out)
			}
		}
		return err
	}
	if emitted {
		return out.Emit(ev)
	}
	return out.Write(ev)
}

// NewTransform returns a worker of the caller's own. Like [Pipeline.Process] it is for
// restamp's commands: those that show what becomes of each event.
func (p *Pipeline) NewTransform() (stream.Transform, error) {
	w, err := p.newWorker()
	if err != nil {
		return nil, err
	}
	return w, nil
}
