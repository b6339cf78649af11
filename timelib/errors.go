package timelib

import "errors"

// The reasons why text cannot be read. They are returned unwrapped, so that a
// failed attempt costs nothing.
var (
	// ErrNoMatch reports text that holds no timestamp, or an impossible one.
	ErrNoMatch = errors.New("not a recognised timestamp")
	// ErrDateOrder reports a date that would fit another [DateOrder].
	ErrDateOrder = errors.New("the date is valid only with day, month and year in another order")
	// ErrSpreadsheetSerial reports a number that as an epoch would fall on
	// 1 January 1970, and as a count of days falls in 1970–2099.
	ErrSpreadsheetSerial = errors.New("the number looks like a spreadsheet's day count")
	// ErrAmbiguousZone reports an abbreviation, such as IST, that has rival
	// meanings and that the default zone does not use.
	ErrAmbiguousZone = errors.New("the zone abbreviation has more than one meaning")
)
