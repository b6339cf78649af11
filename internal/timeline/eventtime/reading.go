package eventtime

import (
	"errors"

	"github.com/restamp/restamp/timelib"
)

// A Reading is what came of reading an event's time.
type Reading struct {
	Picker Picker
	Stamp  Stamp
	Match  timelib.Match
	// Err is [timelib.ErrNoMatch] if the event has no time. Any other says why the one that it has cannot be read.
	Err error
}

// Timeless reports whether the event has no time, as opposed to one that cannot be read.
func (r *Reading) Timeless() bool {
	return r.Err != nil && (r.Stamp.Within || r.Stamp.Text == "") && errors.Is(r.Err, timelib.ErrNoMatch)
}
