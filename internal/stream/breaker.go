package stream

import (
	"context"
	"errors"
	"fmt"

	"github.com/restamp/restamp/internal/diag"
)

const maxTimeoutsInARow = 5

// errInternal is wrapped by the failure of an event on which a Transform panicked.
var errInternal = errors.New("internal error")

// breaker decides when failures end the run.
type breaker struct {
	policy      Policy
	timeouts    int   // in a row
	lastTimeout int64 // the ordinal of its event
}

// Fatal returns why the failure ends the run whatever the policy, or "".
func (f Failure) Fatal() string {
	if e, ok := errors.AsType[*diag.Error](f.Err); ok {
		return e.Fatal
	}
	if errors.Is(f.Err, errInternal) {
		return "the run cannot go on after this failure"
	}
	return ""
}

// trip counts the failure of the event with this ordinal, and returns why the run must end, or nil.
func (b *breaker) trip(f *Failure, ordinal int64) error {
	if errors.Is(f.Err, context.DeadlineExceeded) {
		if ordinal != b.lastTimeout+1 {
			b.timeouts = 0
		}
		b.timeouts, b.lastTimeout = b.timeouts+1, ordinal
	}
	var reason error
	switch {
	case f.Fatal() != "":
		reason = errors.New(f.Fatal())
	case b.policy == Stop:
		reason = diag.Errorf("{OnError} stop ends the run at the first failure")
	case b.timeouts >= maxTimeoutsInARow:
		reason = diag.Errorf("the script timed out on %d events in a row; mend it, or raise {Timeout}", b.timeouts)
	default:
		return nil
	}
	return &StopError{fmt.Errorf("stopped at %s:%d: %w", f.File, f.Line, reason)}
}
