package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/diag/notice"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/stream/input"
)

// Stream is [stream.Run] with the steps as its transform. Notices go to the engine's logger unless config takes them.
func (e *Engine) Stream(ctx context.Context, sources []input.Source, target *stream.Target, config stream.Config) (stream.Stats, error) {
	if e.Stateful() {
		config.Workers = 1
	}
	if config.Notice == nil {
		config.Notice = func(n error) { notice.Log(e.options.Logger, n) }
	}
	target.Output.ExpectColumns(e.addedFields())
	config.Input.MaxEventSize, config.Columns = e.options.MaxEventSize, e.columns
	config.NewTransform = func(giveUp func(error)) (stream.Transform, error) {
		w, err := e.Borrow(ctx)
		if err != nil {
			return nil, err
		}
		w.onStuck(func(err error) {
			e.workers.put(nil)
			giveUp(err)
		})
		return w, nil
	}
	config.Release = func(t stream.Transform) {
		w, fit := t.(*Worker)
		if fit {
			w.onStuck(nil)
		}
		e.workers.put(w)
	}
	stats, err := stream.Run(ctx, sources, target, config)
	if err != nil {
		return stats, err
	}
	if e.timed && stats.Read > 0 {
		if unused := e.UnusedTimeField(); unused != nil {
			config.Notice(unused)
		}
	}
	return stats, e.missingFields(config.Notice)
}

// addedFields returns the top-level fields that conversions write to and no later script can remove.
func (e *Engine) addedFields() (names []string) {
	for _, s := range e.steps {
		if s.Conversion == nil {
			names = nil
		} else {
			names = append(names, s.Conversion.AddedFields()...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "__") }) // those may be only for the path
}

// missingFields fails a run in which some conversion had nothing to convert, or only says so if that is a step.
func (e *Engine) missingFields(say func(notice error)) error {
	var missing error
	for _, s := range e.steps {
		if s.Conversion == nil {
			continue
		}
		for _, err := range s.Conversion.MissingFields() {
			if s.Conversion.Required {
				missing = errors.Join(missing, err)
			} else {
				say(err)
			}
		}
	}
	if missing == nil {
		return nil
	}
	return &stream.StopError{Err: missing}
}
