// Package notice says things once that a user should know but that are not failures.
package notice

import (
	"errors"
	"log/slog"
	"sync/atomic"

	"github.com/restamp/restamp/timelib"
)

// Notice is one thing to say.
type Notice uint8

// The notices.
const (
	OrderGuessed Notice = iota
	WrongOrder
	SpreadsheetSerial
	AmbiguousZone
	Milliseconds
	ReadAsUTC
	count
)

var texts = [count]string{
	OrderGuessed:      "a date such as 05/03/2024 can be read two ways; it was read month first with slashes or no year, else day first. --date-order mdy, dmy or ymd says which is right",
	WrongOrder:        "a date such as 25/03/2024 was not read, since it is valid only with day and month in another order; set --date-order mdy, dmy or ymd",
	SpreadsheetSerial: "a number from 25569 to 73050 was not read as a time, since it looks like a spreadsheet's day count",
	AmbiguousZone:     "a time was not read, since its zone abbreviation (such as IST) has several meanings; name the zone that it is from",
	Milliseconds:      "C.Time.strftime wrote a year past 9999: it reads numbers as seconds, and was probably given milliseconds. Divide by 1000",
	ReadAsUTC:         "--tz is set, but the script read a time without a zone as UTC, which is C.Time's default; to use --tz, pass false as the utc argument of strptime, parse or timestampFinder",
}

// Board remembers what has been said. It is safe for concurrent use.
type Board struct {
	log  *slog.Logger
	said [count]atomic.Bool
}

// NewBoard returns a Board that writes warnings to log, or to the default logger if that is nil.
func NewBoard(log *slog.Logger) *Board {
	if log == nil {
		log = slog.Default()
	}
	return &Board{log: log}
}

// Said reports whether n has been said.
func (b *Board) Said(n Notice) bool { return b.said[n].Load() }

// Say says n, the first time.
func (b *Board) Say(n Notice) {
	if !b.Said(n) && !b.said[n].Swap(true) {
		b.log.Warn(texts[n])
	}
}

// Unread says why timelib could not read a time, if the user can do something about it.
func (b *Board) Unread(err error) {
	switch {
	case errors.Is(err, timelib.ErrNoMatch):
	case errors.Is(err, timelib.ErrDateOrder):
		b.Say(WrongOrder)
	case errors.Is(err, timelib.ErrSpreadsheetSerial):
		b.Say(SpreadsheetSerial)
	case errors.Is(err, timelib.ErrAmbiguousZone):
		b.Say(AmbiguousZone)
	}
}
