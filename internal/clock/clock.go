// Package clock says what time it is for an event.
package clock

import (
	"time"

	"github.com/restamp/restamp/timelib"
)

// Set gives d its clock, and the time that places timestamps with no year. That is now,
// if the user has given a clock, unless yearFromFile is set; and otherwise the
// modification time of the event's file, if it has one.
func Set(d *timelib.Defaults, now func() time.Time, yearFromFile bool, modTime time.Time) {
	if d.Reference = modTime; now != nil {
		if d.Now = now(); !yearFromFile {
			d.Reference = d.Now
		}
	}
}
