// Package series reads each time in the light of the other values of its input, though the input
// is read in parts, by many workers. The rules are those of [timelib.Series]; this package hands
// their state from part to part, looks ahead for them, and stores what they settled with a reject.
//
// A worker waits for the parts before its own only when it meets a value that is in doubt. So an
// ordinary input costs nothing, and no result depends on the number of workers.
package series

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/timelib"
)

// Events yields events for a look ahead. Each is good until the next.
type Events = iter.Seq2[*event.Object, *event.Source]

// Input is one file, pipe or request.
type Input struct {
	// Reread, unless the input can be read only once, yields all of its events.
	Reread Events
	// Request is set for one of many small inputs, whose dates say nothing to C.Time: it would change its order from one to the next.
	Request bool

	parts  int64
	last   *boundary                // after the newest part
	latest atomic.Pointer[boundary] // the newest that is known
	proofs sync.Map                 // of *timelib.OrderProof, by question
}

// A boundary is what is known between two parts.
type boundary struct {
	known  chan struct{} // closed once the rest is set
	states []timelib.SeriesState
	time   time.Time // of the last event that had one
}

func (b *boundary) state(c *Column) (state timelib.SeriesState) {
	if b != nil && c.index < len(b.states) {
		state = b.states[c.index]
	}
	return state
}

// A Part is some consecutive events of an input. One goroutine uses it at a time. The zero value is an event that stands alone.
type Part struct {
	_ cpu.CacheLinePad // What lies beside a part, or a cursor, may be another worker's.

	// These belong to the event in hand, and are set by whoever runs it.
	Context context.Context
	// Time returns when the event happened.
	Time func() (time.Time, bool)
	// Pause, if not nil, excuses a script from the time that the part spends on other events.
	Pause func() (resume func())

	input         *Input
	ahead         func(position int) Events
	before, after *boundary
	index         int64 // among the parts of its input
	position      int   // of the event in hand, from 1
	cursors       []cursor
	alone         timelib.Series // for an event that stands alone; a variable would be allocated for each
	orders        []shapeOrder
	time          time.Time
	replay        *stored   // set if the event is a reject
	scouting      *scouting // set during a look ahead
	split         bool      // the event is from a split file
	refusal       error

	_ cpu.CacheLinePad
}

// A cursor is a column within a part.
type cursor struct {
	_ cpu.CacheLinePad
	timelib.Series
	column *Column
	// The series as it was before the event at position, for a reject to store.
	was      timelib.SeriesState
	wasWhole bool
	position int
	_        cpu.CacheLinePad
}

// Next returns the part after the last. If the input cannot be reread, ahead
// yields the events from a position in this part on, for as far as it will look.
func (in *Input) Next(ahead func(position int) Events) *Part {
	p := &Part{Context: context.Background(), input: in, ahead: ahead, before: in.last, after: &boundary{known: make(chan struct{})}}
	p.index, in.parts, in.last = in.parts, in.parts+1, p.after
	return p
}

// Advance moves on to the next event. A reject comes with what it stored, and stands alone.
func (p *Part) Advance(isReject bool, settled string) {
	p.position++
	p.split = isReject && settled == splitFile
	switch {
	case p.split:
		p.replay = &nothingStored
	case isReject && settled != wholeFile:
		p.replay = restore(settled)
	}
}

// Ordinal returns a number for the event in hand that is higher for each later event of its input.
func (p *Part) Ordinal() int64 { return p.index<<20 + int64(p.position) }

// Done passes on what the part has settled. It is to be called for each part in turn.
func (p *Part) Done() {
	after := p.after
	if p.before != nil {
		after.states, after.time = slices.Clone(p.before.states), p.before.time
	}
	after.states = append(after.states, make([]timelib.SeriesState, max(len(p.cursors)-len(after.states), 0))...)
	for i, c := range p.cursors {
		if c.column != nil {
			after.states[i] = p.whole(c.column, c.State, c.Earlier == nil)
		}
	}
	after.time = cmp.Or(p.time, after.time)
	close(after.known)
	p.input.latest.Store(after)
}

// whole adds the earlier parts, which must be done, to a state unless it has them.
func (p *Part) whole(c *Column, state timelib.SeriesState, isWhole bool) timelib.SeriesState {
	if isWhole {
		return state
	}
	return p.before.state(c).Join(state)
}

// earlier waits for the parts before this one. It returns nil if there are none, or the run has ended.
func (p *Part) earlier() *boundary {
	if p.before == nil {
		return nil
	}
	defer p.pause()()
	select {
	case <-p.before.known:
		return p.before
	case <-p.Context.Done():
		return nil
	}
}

func (p *Part) pause() (resume func()) {
	if p.Pause == nil {
		return func() {}
	}
	return p.Pause()
}

// Follow takes the time of the event in hand, or the zero time if it has none. It returns that of the last event that had one.
func (p *Part) Follow(t time.Time) time.Time {
	if t.IsZero() && p.replay != nil {
		t = p.replay.place()
	}
	p.time = cmp.Or(t, p.time)
	if p.time.IsZero() {
		if before := p.earlier(); before != nil {
			p.time = before.time
		}
	}
	if p.split && p.time.IsZero() {
		p.refusal = errSplitPlace
	}
	return p.time
}
