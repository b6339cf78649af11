package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/diag/notice"
	"github.com/restamp/restamp/internal/engine/convert"
	"github.com/restamp/restamp/internal/series"
	"github.com/restamp/restamp/internal/timeline/eventtime"
	"github.com/restamp/restamp/timelib"
)

// prepareTime decides whether each event's time is read before the steps. It is if anything may use it,
// since a series needs all of its values, and as they came.
func (e *Engine) prepareTime() {
	e.windowed = e.options.HasWindow()
	e.timed = e.windowed || slices.ContainsFunc(e.steps, func(s Step) bool {
		return s.Conversion != nil && s.Conversion.OfEvent || s.Script != nil && s.Script.UsesEventTime() || s.Condition != nil && s.Condition.UsesEventTime()
	})
	if len(e.steps) > 0 && e.steps[0].Conversion != nil && e.steps[0].Conversion.Required {
		e.wholeJob = e.steps[0].Conversion
	}
	e.timeColumn = e.columns.Add("time", false, e.scoutTime)
	if e.options.TimeField != "" {
		path := convert.ColumnPath(e.options.TimeField)
		e.timeField = &path
	}
}

// Time returns when the event in hand happened. The reading is good until the next event.
func (w *Worker) Time() *eventtime.Reading {
	r, e := &w.time, w.engine
	if w.timeIsRead {
		return r
	}
	var ok bool
	r.Stamp, ok = r.Picker.Pick(w.event)
	w.timeIsRead, r.Err = true, timelib.ErrNoMatch
	if !ok {
		return r
	}
	if r.Stamp.Named && !e.hadTimeField.Load() {
		e.hadTimeField.Store(true)
	}
	read, defaults := r.Stamp.Reader(), &w.defaults
	if e.wholeJob != nil { // it says how its input is written
		defaults = w.ownDefaults()
		read, defaults.Zone = e.wholeJob.TimeReader(r.Stamp), cmp.Or(e.wholeJob.FromZone, defaults.Zone)
	}
	r.Match, r.Err = w.part.Read(e.timeColumn, read, r.Stamp.Text, defaults)
	return r
}

// Defaults returns what stands in for all that the timestamps of the event in hand leave unsaid. It is not to be changed.
func (w *Worker) Defaults() *timelib.Defaults { return &w.defaults }

// timeForScripts is C.source.time.
func (w *Worker) timeForScripts() (time.Time, bool) {
	r := w.Time()
	if r.Err != nil {
		w.notices.Unread(r.Err)
	}
	return r.Match.Time, r.Err == nil
}

// Place returns the time by which the event in hand is placed: its own, or else that of the last
// event that had one, or else zero. An event whose time is in doubt has no place, and is to fail.
func (w *Worker) Place() (time.Time, error) {
	var own time.Time
	switch r := w.Time(); {
	case r.Err == nil:
		own = r.Match.Time
	case errors.Is(r.Err, timelib.ErrAmbiguousZone):
		return own, diag.Errorf("the event's time cannot be read: %w; set {Zone}", r.Err)
	case errors.Is(r.Err, timelib.ErrDateOrder), errors.Is(r.Err, timelib.ErrOrderUnproven):
		return own, diag.Errorf("the event's time cannot be read: %w; set {DateOrder}", r.Err)
	}
	return w.part.Follow(own), nil
}

// InWindow reports whether an event with this place is kept.
func (e *Engine) InWindow(place time.Time) bool {
	return !place.Before(e.options.Since) && (e.options.Until.IsZero() || place.Before(e.options.Until))
}

// IsOutsideWindow reports whether the event in hand is known to be left out. One whose time is in doubt is not.
func (w *Worker) IsOutsideWindow() bool {
	if !w.engine.windowed {
		return false
	}
	place, err := w.Place()
	return err == nil && !w.engine.InWindow(place)
}

// admit reads the time of the event in hand, and reports whether the event is to go through the steps.
func (w *Worker) admit() (bool, error) {
	e := w.engine
	if !e.windowed {
		w.Time()
		return true, nil
	}
	place, err := w.Place()
	if err != nil {
		return false, err
	}
	if place.IsZero() && !e.saidTimeless.Swap(true) {
		notice.Log(e.options.Logger, diag.Errorf("%s opens with events that have no time, which count as older than any other; {TimeField} names the field that has it",
			cmp.Or(w.input, "the input")))
	}
	if !e.InWindow(place) {
		w.passOver()
		return false, nil
	}
	return true, nil
}

// Columns returns the series that the steps and the event's time make, for stream.Config.
func (e *Engine) Columns() series.Columns { return e.columns }

// UnusedTimeField returns a notice, once, if no event whose time was read had the field that the user named.
func (e *Engine) UnusedTimeField() error {
	if e.timeField == nil || e.hadTimeField.Swap(true) {
		return nil
	}
	return diag.Errorf("no event has the field %s of {TimeField}, so the time of each was looked for as usual", e.timeField)
}

// passOver lets the conversions at the start see an event outside the window, since their series need it.
func (w *Worker) passOver() {
	for i, s := range w.engine.steps {
		if s.Conversion == nil || s.Condition != nil {
			return
		}
		w.convert(i, w.event, discard{})
	}
}

func (e *Engine) scoutTime(ctx context.Context, events series.Events, part *series.Part) {
	w, _ := e.newWorker(nil, nil) // only a script can fail to load
	for ev, source := range events {
		w.Begin(ctx, ev, source, part)
		w.Time()
	}
}

// ReadTime implements output.TimeReader. A date with no time is the same day in any zone.
func (w *Worker) ReadTime(text string) (time.Time, error) {
	m, err := timelib.Parse(text, &w.defaults)
	if !m.DateOnly && !m.DependsOnOrder() {
		return m.Time, err
	}
	d := w.defaults
	if d.Order == timelib.OrderAuto && m.DependsOnOrder() {
		d.Order = w.part.Order(m)
	}
	m, err = new(timelib.Series).Read(timelib.Parse, text, &d) // unlike Parse, it does not guess
	if err == nil && m.DateOnly && d.Zone != nil {
		year, month, day := m.Time.In(d.Zone).Date()
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC), nil
	}
	return m.Time, err
}
