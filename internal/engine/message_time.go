package engine

import (
	"strings"
	"time"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/series"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/internal/timeline/eventtime"
	"github.com/restamp/restamp/timelib"
)

// resultTimes decides when each result of a message happened. A result's own time wins, since a script
// may have parsed or corrected it, unless the message as it came tells the same better.
type resultTimes struct {
	text       string // of the message
	format     input.Format
	input      event.Object
	inputTime  foundTime
	inputIsDue bool // the message's own time has yet to be read
	// Each remembers the keys of its own kind of event.
	ofInputs, ofResults timeFinder
}

func (t *resultTimes) begin(text string, format input.Format) {
	t.text, t.format, t.inputIsDue = text, format, true
}

// of is called while w has the message in hand.
func (t *resultTimes) of(result *event.Object, w *Worker) *foundTime {
	own := t.ofResults.find(result, w)
	// A whole time that was copied from the message has lost nothing.
	if !own.isWhole() || !strings.Contains(t.text, own.text) {
		if t.inputIsDue {
			_ = input.ParseLine(t.text, t.format, &t.input) // it has been parsed before
			t.inputTime, t.inputIsDue = *t.ofInputs.find(&t.input, w), false
		}
		if t.inputTime.outranks(own) {
			*own = t.inputTime
		}
	}
	if own.Repeated && w.defaults.Zone != nil {
		own.Time = nearestPass(own.Time.In(w.defaults.Zone), w.source.ModTime)
	}
	return own
}

// nearestPass moves a time in the hour that daylight saving repeats to the second pass, if it was seen then.
func nearestPass(first, seen time.Time) time.Time {
	_, change := first.ZoneBounds()
	_, before := first.Zone()
	_, after := change.Zone()
	repeated := time.Duration(before-after) * time.Second
	if second := first.Add(repeated); seen.Sub(second).Abs() < repeated/2 {
		return second
	}
	return first
}

type foundTime struct {
	timelib.Match
	text     string
	evidence eventtime.Evidence
	found    bool
	err      error // why a time that is there cannot be read
}

func (t *foundTime) isGuess() bool {
	return (t.found || t.err != nil) && (t.evidence < eventtime.Stated || t.DateOnly)
}

// isWhole is true of a time that is stated, and written out up to its zone.
func (t *foundTime) isWhole() bool {
	return t.found && !t.isGuess() && !t.ZoneAssumed && !t.YearAssumed && t.Unit == timelib.UnitAuto
}

// outranks reports whether t, the time of an input, is to be taken in place of that of its result.
func (t *foundTime) outranks(result *foundTime) bool {
	switch {
	case !result.found:
		return t.found || result.err == nil
	case !t.found:
		return false
	case t.evidence > result.evidence, result.DateOnly && !t.DateOnly, result.YearAssumed && !t.YearAssumed:
		return true
	}
	// The result may be the same instant with fewer digits, as after a Date, or in a zone that it does not name.
	const zoneStep, zoneRange = 15 * time.Minute, 26 * time.Hour
	for _, unit := range [...]time.Duration{time.Nanosecond, time.Microsecond, time.Millisecond, time.Second} {
		shift := result.Time.Sub(t.Time.Truncate(unit))
		if shift == 0 {
			return unit > time.Nanosecond
		}
		if result.ZoneAssumed && !t.ZoneAssumed && shift%zoneStep == 0 && shift.Abs() <= zoneRange {
			return true
		}
	}
	return false
}

// timeFinder reads an event's time with a worker of its own, since the steps' is in the middle of the message.
type timeFinder struct {
	worker *Worker
	source event.Source
	alone  series.Part
	last   foundTime
}

// find returns a time that is good until the next call.
func (f *timeFinder) find(ev *event.Object, in *Worker) *foundTime {
	if f.worker == nil {
		f.worker, _ = in.engine.newWorker(nil, nil) // only a script can fail to load
	}
	f.source, f.alone = *in.source, series.Part{}
	f.worker.Begin(in.part.Context, ev, &f.source, &f.alone)
	switch r := f.worker.Time(); {
	case r.Err == nil:
		f.last = foundTime{Match: r.Match, text: r.Stamp.Text[r.Match.Start:r.Match.End], evidence: r.Evidence(), found: true}
	case r.Timeless():
		f.last = foundTime{}
	default:
		f.last = foundTime{evidence: eventtime.Stated, err: r.Err}
		if r.Stamp.Within {
			f.last.evidence = r.Evidence()
		}
		if _, err := f.worker.Place(); err != nil { // it names the setting that would settle the doubt
			f.last.err = err
		}
	}
	return &f.last
}
