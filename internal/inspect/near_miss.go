package inspect

import (
	"errors"
	"regexp"

	"github.com/restamp/restamp/timelib"
)

var (
	clockAlone = regexp.MustCompile(`^([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d([.,]\d+)?)?( ?[AaPp][Mm])?$`)
	// Prices and salaries have the size of day counts too, so the name must agree.
	dateName = regexp.MustCompile(`(?i)date|time|created|updated|_at$`)
)

// countNearMiss notes a value, which Parse failed with err, that a user may
// expect to see reported.
func (f *field) countNearMiss(text string, err error) {
	switch {
	case err == nil:
	case len(text) >= len("9:30") && (text[1] == ':' || text[2] == ':') && clockAlone.MatchString(text):
		f.clocks++
	case errors.Is(err, timelib.ErrSpreadsheetSerial):
		f.dayCounts++
	}
}

// nearMiss says why a field that seems to hold times is not reported, if it is one.
func (f *field) nearMiss() string {
	switch {
	case 2*f.clocks > f.filled:
		return f.path.String() + ": times with no date. If another field has the date, join the two in a script."
	case 2*f.dayCounts > f.filled && dateName.MatchString(f.path.name()):
		return f.path.String() + ": looks like a spreadsheet's day counts. Export the column as dates."
	}
	return ""
}
