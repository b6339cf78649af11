// Package timeline merges the events of many inputs into one sequence, in time order.
//
// A merge is an ordinary stream, which reads the inputs one after another and deals with failures.
// Only its encoded events go to a [sorter.Sorter], and from there to the output. Beneath this
// package, eventtime picks each event's time.
package timeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/diag/notice"
	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/internal/stream/output"
	"github.com/restamp/restamp/internal/timeline/sorter"
)

// Merge says how to merge.
type Merge struct {
	// Options give the zones, the window and the field of the time.
	Options engine.Options
	// Painter colours the text format.
	Painter termtext.Painter

	asText bool
}

// TextFormat is the output format for people, which only a merge has.
const TextFormat = "text"

// Output returns the format and the field for the target, given those that the user chose.
func (m *Merge) Output(format, field string) (targetFormat, targetField string, _ error) {
	m.asText = format == TextFormat
	switch {
	case !m.asText:
		return format, field, nil
	case field != "":
		return "", "", output.ErrFieldWithFormat
	}
	return "", textField, nil
}

// run is what the workers of one merge share.
type run struct {
	engine      *engine.Engine
	text        *textLayout // nil unless the output is text
	partitioned bool

	zoneless sync.Map // has the name of each input whose times were read as UTC for want of a zone
	timeless sync.Map // has, by name, the error for each input that has no time to place its first events by
}

// Stream is [stream.Run], with the events in time order.
func (m *Merge) Stream(ctx context.Context, sources []input.Source, target *stream.Target, config stream.Config) (stream.Stats, error) {
	options := m.Options
	options.Options = options.WithDefaults()
	r := &run{engine: engine.New(options, nil, nil), partitioned: target.Output.Partitioned()}
	if m.asText {
		r.text = newTextLayout(sources, m.Painter)
	}
	events := sorter.New(sorter.DefaultLimits)
	defer events.Close()

	config.Input.Multiline, config.Input.Patient, config.Input.MaxEventSize = true, true, options.MaxEventSize
	reading, stopReading := context.WithCancelCause(ctx)
	defer stopReading(nil)
	config.Columns = r.engine.Columns()
	config.Collect = func(at time.Time, path, text []byte) error {
		if err := events.Add(at, path, text); err != nil {
			stopReading(err) // The sorter has the event, and takes the rest of its chunk, so the stream must not store them too.
		}
		return nil
	}
	config.NewTransform = func(func(error)) (stream.Transform, error) { return r.newStamper(ctx) }
	if config.Notice == nil {
		config.Notice = func(n error) { notice.Log(options.Logger, n) }
	}
	progress := progress{report: config.Progress}
	config.Progress = progress.reading
	stats, err := stream.Run(reading, sources, target, config)
	err = cmp.Or(err, context.Cause(reading))

	// What was read from a pipe exists nowhere else, so it is written however the run ends.
	to := &outlet{output: target.Output, piped: !input.AllRereadable(sources)}
	_, stopped := errors.AsType[*stream.StopError](err)
	switch {
	case to.piped:
		ctx = context.WithoutCancel(ctx)
	case err != nil && !stopped:
		return stats, err // Part of the files would give a timeline with holes that nobody could see.
	case stopped && target.Output.Withholds():
		return stats, err
	}
	if stats.Read > 0 {
		r.giveNotices(sources, config.Notice)
	}
	writeErr := write(ctx, events, to, func(share float64) { progress.writing(stats, share) })
	if stopped {
		return stats, cmp.Or(writeErr, err)
	}
	return stats, errors.Join(err, writeErr)
}

func (r *run) giveNotices(sources []input.Source, say func(error)) {
	if unused := r.engine.UnusedTimeField(); unused != nil {
		say(unused)
	}
	var zoneless []string
	for _, s := range sources {
		if _, ok := r.zoneless.LoadAndDelete(s.Name); ok {
			zoneless = append(zoneless, s.Name)
		}
	}
	if len(zoneless) > 0 {
		say(diag.Errorf("times that name no zone were read as UTC, in %s; if they are local, set {Zone}", listed(zoneless)))
	}
}

func listed(names []string) string {
	switch len(names) {
	case 1:
		return names[0]
	case 2:
		return names[0] + " and " + names[1]
	}
	return fmt.Sprintf("%s, %s and %d more", names[0], names[1], len(names)-2)
}

// progress counts reading the inputs as the first part of the way through their bytes, and writing as the rest.
type progress struct {
	report func(stream.Stats, int64) // may be nil
	read   float64
}

const shareOfReading = 0.8

func (p *progress) reading(stats stream.Stats, offset int64) {
	p.read = float64(offset)
	p.writing(stats, 0)
}

func (p *progress) writing(stats stream.Stats, share float64) {
	if p.report != nil {
		p.report(stats, int64(p.read*(shareOfReading+share*(1-shareOfReading))))
	}
}
