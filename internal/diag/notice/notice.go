// Package notice says things once that a user should know but that are not failures.
package notice

import (
	"errors"
	"log/slog"
	"sync/atomic"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/timelib"
)

// Notice is one thing to say.
type Notice uint8

// The notices. Those that are not exported are said by [Board.Unread].
const (
	OrderGuessed Notice = iota
	wrongOrder
	orderUnproven
	spreadsheetSerial
	ambiguousZone
	Milliseconds
	ReadAsUTC
	AssumedUTC
	datePart
	RepeatedHour
	count
)

var texts = [count]string{
	OrderGuessed:      "a date such as 05/03/2024 can be read two ways, and nothing proves which; it was read month first with slashes or no year, else day first. {DateOrder} mdy, dmy or ymd says which is right",
	wrongOrder:        "a date such as 25/03/2024 was not read, since it is valid only with day and month in another order; set {DateOrder} mdy, dmy or ymd",
	orderUnproven:     "an event's time such as 05/03/2024 was not read, since nothing in its input proves whether the day or the month is first; set {DateOrder} mdy, dmy or ymd",
	spreadsheetSerial: "a number from 25569 to 73050 was not read as a time, since it looks like a spreadsheet's day count; a conversion reads one with the format excel",
	ambiguousZone:     "a time was not read, since its zone abbreviation (such as IST) has several meanings; name the zone that it is from",
	Milliseconds:      "C.Time.strftime wrote a year past 9999: it reads numbers as seconds, and was probably given milliseconds. Divide by 1000",
	ReadAsUTC:         "{Zone} is set, but the script read a time without a zone as UTC, which is C.Time's default; to use {Zone}, pass false as the utc argument of strptime, parse or timestampFinder",
	AssumedUTC:        "times that name no zone were read as UTC; if they are local, set {Zone}",
	datePart:          "a number such as 2024, 202403 or 20240230 was not read as a time, since it looks like part of a date; give C.Time.strptime its format, such as %%Y%%m, or %%s for seconds",
	RepeatedHour:      "a time in the hour that daylight saving repeats was read as the earlier instant; C.source.time places it by the events around it",
}

// Board remembers what has been said. It is safe for concurrent use.
type Board struct {
	log  *slog.Logger
	said [count]atomic.Bool
}

// NewBoard returns a Board that writes warnings to log.
func NewBoard(log *slog.Logger) *Board {
	return &Board{log: log}
}

// Said reports whether n has been said.
func (b *Board) Said(n Notice) bool { return b.said[n].Load() }

// Say says n, the first time.
func (b *Board) Say(n Notice) {
	if !b.Said(n) && !b.said[n].Swap(true) {
		Log(b.log, diag.Errorf(texts[n]))
	}
}

// Unread says why timelib could not read a time, if the user can do something about it.
func (b *Board) Unread(err error) {
	switch {
	case errors.Is(err, timelib.ErrNoMatch):
	case errors.Is(err, timelib.ErrDateOrder):
		b.Say(wrongOrder)
	case errors.Is(err, timelib.ErrOrderUnproven):
		b.Say(orderUnproven)
	case errors.Is(err, timelib.ErrSpreadsheetSerial):
		b.Say(spreadsheetSerial)
	case errors.Is(err, timelib.ErrDatePart):
		b.Say(datePart)
	case errors.Is(err, timelib.ErrAmbiguousZone):
		b.Say(ambiguousZone)
	}
}

// A Handler takes notices whole, so that it can name settings in its own way.
type Handler interface{ Notice(error) }

// Log gives a notice to a logger: as a warning, unless its handler is a [Handler].
func Log(log *slog.Logger, notice error) {
	if handler, ok := log.Handler().(Handler); ok {
		handler.Notice(notice)
	} else {
		log.Warn(notice.Error())
	}
}
