// Package engine runs steps in order, on one event or on a whole stream. A step is a script or a
// conversion. The public packages, the command line and the server all run events through it.
package engine

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/diag/notice"
	"github.com/restamp/restamp/internal/engine/convert"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js"
	"github.com/restamp/restamp/internal/series"
)

// Options are what every step shares.
type Options struct {
	js.Options
	// ForCheck is as in [js.Script].
	ForCheck bool
	// YearFromFile leaves timestamps that have no year to be placed by the time of their file, even though Now is set.
	YearFromFile bool
}

// HasWindow reports whether Since or Until is set.
func (o *Options) HasWindow() bool { return !o.Since.IsZero() || !o.Until.IsZero() }

// Step has either a script or a conversion.
type Step struct {
	Condition  *js.Program // if set, it drops the events that the step is to skip
	Script     *js.Program
	Conversion *convert.Conversion
}

// Engine is a compiled list of steps. It is safe for concurrent use.
type Engine struct {
	options Options
	notices *notice.Board
	steps   []Step
	files   []string
	columns series.Columns
	workers pool

	// The event's time; see prepareTime.
	timed, windowed            bool
	timeField                  *event.Path
	timeColumn                 *series.Column
	wholeJob                   *convert.Conversion // set if a conversion is all that was asked for
	hadTimeField, saidTimeless atomic.Bool
}

// New returns an Engine for steps, which were compiled from the files at these paths.
func New(options Options, steps []Step, files []string) *Engine {
	options.Options = options.WithDefaults()
	e := &Engine{options: options, notices: notice.NewBoard(options.Logger), steps: steps, files: files}
	for _, s := range steps {
		if s.Conversion != nil {
			s.Conversion.AddColumns(&e.columns, e.scoutSteps)
		}
	}
	e.prepareTime()
	if e.Stateful() {
		e.workers.keepOne()
	}
	return e
}

// Stateful reports whether a script uses C.state. Calls then take turns, and a stream has one worker.
func (e *Engine) Stateful() bool {
	return slices.ContainsFunc(e.steps, func(s Step) bool {
		return s.Script != nil && s.Script.Stateful() || s.Condition != nil && s.Condition.Stateful()
	})
}

// Files returns the paths of the files that the steps were compiled from, imports included.
func (e *Engine) Files() []string { return slices.Compact(slices.Sorted(slices.Values(e.files))) }

// Check returns the mistakes that compile but are wrong whatever the events hold.
func (e *Engine) Check() ([]*diag.Error, error) {
	w, err := e.Borrow(context.Background())
	if err != nil {
		return nil, err
	}
	defer w.Release()
	return w.Check()
}
