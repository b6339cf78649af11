package timeline

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/series"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/stream/input"
)

// The fields that a merge puts first in each event.
const (
	timeField = "_time"
	fileField = "_file"
)

// A stamper is one worker's stream.Transform. It gives each event its time and the name of its file.
type stamper struct {
	*run
	worker *engine.Worker

	// These belong to the input in hand.
	file       string
	fileMember []byte // `,"_file":"…"`
	isZoneless bool

	clock   clock
	stamped []byte
	line    []byte
}

func (r *run) newStamper(ctx context.Context) (stream.Transform, error) {
	worker, err := r.engine.Borrow(ctx)
	return &stamper{run: r, worker: worker}, err
}

// Apply implements stream.Transform.
func (s *stamper) Apply(ctx context.Context, ev *event.Object, source *event.Source, part *series.Part, out stream.Results) error {
	if source.File != s.file || s.fileMember == nil {
		s.file, s.isZoneless = source.File, false
		s.fileMember = event.AppendQuoted(append(s.fileMember[:0], `,"`+fileField+`":`...), source.File)
	}
	s.worker.Begin(ctx, ev, source, part)
	place, err := s.worker.Place()
	if err != nil {
		return err
	}
	reading := s.worker.Time()
	hasTime := reading.Err == nil
	if hasTime && reading.Match.ZoneAssumed && !s.isZoneless && s.worker.Defaults().Zone == nil {
		s.isZoneless = true
		s.zoneless.Store(s.file, nil)
	}
	if !hasTime && place.IsZero() {
		place, err = s.placeOfFirst(ctx, source.File, part)
	}
	if err != nil || !s.engine.InWindow(place) {
		return err
	}

	if s.text == nil {
		s.stamp(ev, place, hasTime)
		return out.Write(ev)
	}
	s.line = s.appendLine(s.line[:0], ev, out.(stream.Recorded).Record(), place, hasTime)
	if s.partitioned {
		s.stamp(ev, place, hasTime)
	} else {
		ev.Reset()
	}
	ev.Set(textField, event.Text(event.View(s.line)))
	return out.Write(ev)
}

var errNoTime = diag.Errorf("no time was found in any event of this input; if a field has it, name that with {TimeField}")

// placeOfFirst looks ahead for an event that opens its input and has no time. It goes with the first
// that has one, and through part so do the events between them.
func (s *stamper) placeOfFirst(ctx context.Context, file string, part *series.Part) (time.Time, error) {
	if err, known := s.timeless.Load(file); known {
		return time.Time{}, err.(error)
	}
	failure := errNoTime
	for ev, source := range part.Events() {
		s.worker.Begin(ctx, ev, source, part)
		switch place, err := s.worker.Place(); {
		case !place.IsZero():
			return place, nil
		case ctx.Err() != nil:
			return place, context.Cause(ctx)
		case err != nil && errors.Is(failure, errNoTime):
			failure = err
		}
	}
	s.timeless.Store(file, failure)
	return time.Time{}, failure
}

// stamp puts the time and the file first in ev. It works on the event's text, since fields can only be added last.
func (s *stamper) stamp(ev *event.Object, at time.Time, hasTime bool) {
	// Each member opens with a comma, and the first of those becomes the brace.
	text := s.stamped[:0]
	if hasTime {
		text = append(s.clock.appendExact(append(text, `,"`+timeField+`":"`...), at), '"')
	}
	if isLine := ev.Positions() == 1 && ev.KeyAt(0) == input.RawField; isLine {
		text = append(append(text, s.fileMember...), `,"`+input.RawField+`":`...)
		text = append(ev.At(0).Append(text), '}')
	} else {
		text = s.appendMembers(text, ev, hasTime)
	}
	text[0], s.stamped = '{', text
	ev.Load(event.View(text))
}

// appendMembers appends the name of the file, unless ev has one, and then the rest of ev with its closing brace.
func (s *stamper) appendMembers(text []byte, ev *event.Object, hasTime bool) []byte {
	if hasTime {
		ev.Delete(timeField)
	}
	if ev.Find(fileField) < 0 {
		text = append(text, s.fileMember...)
	}
	brace := len(text)
	text = ev.Append(text)
	text[brace] = ','
	if bytes.TrimLeft(text[brace+1:], " \t")[0] == '}' {
		return append(text[:brace], '}')
	}
	return text
}
