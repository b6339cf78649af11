package server

import (
	"errors"
	"iter"

	"github.com/restamp/restamp/internal/input"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/termtext"
)

const (
	// Every rejected event is listed, so a request ends where its list reaches this size.
	maxListBytes = 16 << 20
	// Failures whose events went on need no resending, so past this number they are only counted.
	maxListedPassed = 1000
	maxErrorLength  = 1000
	entryOverhead   = 64 // bytes of a listed failure, beside its error
)

var errTooManyFailures = errors.New("stopped, since the reply has no room for more failures")

// place is where an event is in a body.
type place struct {
	Line int `json:"line"`
	// Event counts the body's events from 1. It tells apart those of an array on one line.
	Event int64 `json:"event,omitempty"`
}

type listedFailure struct {
	place
	Outcome string `json:"outcome"`
	Error   string `json:"error"`
}

// failureList gathers the failures of one request.
type failureList struct {
	account *account
	body    *body
	entries []listedFailure
	size    int
	passed  int

	// The body is read a second time, as far as its last failure, to number the events.
	next  func() (*input.Item, error, bool)
	stop  func()
	event int64
}

// add lists a failure, and returns errTooManyFailures if that has to be the last.
func (l *failureList) add(f stream.Failure) error {
	if !f.Rejected() {
		if l.passed++; l.passed > maxListedPassed {
			return nil
		}
	}
	entry := listedFailure{place: place{Line: f.Line}, Outcome: "rejected", Error: termtext.Shorten(f.Err.Error(), maxErrorLength)}
	switch {
	case f.Unconverted:
		entry.Outcome = "unconverted"
	case f.Kept:
		entry.Outcome, entry.Event = "kept", l.number(f)
	default:
		entry.Event = l.number(f)
	}
	l.entries = append(l.entries, entry)
	size := entryOverhead + len(entry.Error)
	l.size += size
	if affordable := l.account.charge(size); f.Rejected() && (!affordable || l.size > maxListBytes) {
		return errTooManyFailures
	}
	return nil
}

// number returns which of the body's events failed. Failures come in input order.
func (l *failureList) number(f stream.Failure) int64 {
	if l.next == nil {
		l.next, l.stop = iter.Pull2(input.Events(l.body.sources(), l.body.options, nil))
	}
	for item, _, _ := l.next(); item != nil; item, _, _ = l.next() {
		if l.event++; item.Source.Line == f.Line && item.Text == f.Input {
			return l.event
		}
	}
	return 0
}

func (l *failureList) close() {
	if l.stop != nil {
		l.stop()
	}
}

// placeOf returns where an event of the body is, or nil if there are not that many.
func (b *body) placeOf(event int64) *place {
	var n int64
	for item, err := range input.Events(b.sources(), b.options, nil) {
		if n++; n == event && err == nil {
			return &place{Line: item.Source.Line, Event: n}
		}
	}
	return nil
}
