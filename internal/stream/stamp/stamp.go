// Package stamp finds where text has its timestamps, without caring which instants they are.
// That is what tells a table's rows from its header, and the first line of a log's event from the rest.
package stamp

import (
	"errors"
	"strings"

	"github.com/restamp/restamp/timelib"
)

// Kind is what a timestamp consists of.
type Kind uint8

// The kinds.
const (
	None    Kind = iota
	Written      // a date, perhaps with a time
	Epoch
	Clock   // a time of day with seconds, and no date that timelib knows
	Minutes // a Clock without seconds
)

// Stamp is a timestamp at some offsets in a text.
type Stamp struct {
	Kind       Kind
	Start, End int
}

// First returns the first timestamp of any kind in a line, given what Dated returns for it.
func First(line string, dated Stamp) Stamp {
	if dated.Kind == None {
		return clockIn(line)
	}
	// The finder prefers a later timestamp that says more.
	before := line[:dated.Start]
	if earlier := clockIn(before); earlier.Kind == Clock {
		return earlier
	}
	if earlier := Dated(before); earlier.Kind == Written {
		return earlier
	}
	return dated
}

// Dated returns the timestamp that the finder takes from text, in whichever order of day and month is valid.
func Dated(text string) Stamp { return inAnyOrder(timelib.Find, text) }

// IsDate reports whether text is wholly a written date, which may have a year of two digits.
func IsDate(text string) bool { return inAnyOrder(timelib.Parse, text).Kind == Written }

var orders = []*timelib.Defaults{{Order: timelib.MonthFirst}, {Order: timelib.DayFirst}, {Order: timelib.YearFirst}}

func inAnyOrder(read timelib.Reader, text string) Stamp {
	for _, defaults := range orders {
		m, err := read(text, defaults)
		switch {
		case err == nil && m.Unit != timelib.UnitAuto:
			return Stamp{Epoch, m.Start, m.End}
		case err == nil:
			return Stamp{Written, m.Start, m.End}
		case errors.Is(err, timelib.ErrAmbiguousZone):
			// Up to the end of its clock, it has no zone to be in doubt about.
			if clock := clockIn(text); clock.Kind != None && clock.End < len(text) {
				return inAnyOrder(read, text[:clock.End])
			}
			return Stamp{}
		case !errors.Is(err, timelib.ErrDateOrder):
			return Stamp{}
		}
	}
	return Stamp{}
}

// clockIn returns the first time of day that is not part of something longer, such as a MAC address.
func clockIn(text string) Stamp {
	for from := 0; ; {
		colon := strings.IndexByte(text[from:], ':')
		if colon < 0 {
			return Stamp{}
		}
		start := len(strings.TrimRight(text[:from+colon], "0123456789"))
		from = len(text) - len(strings.TrimLeft(text[from+colon:], "0123456789:"))
		kind, length := readClock(text[start:from])
		if kind != None && (start == 0 || text[start-1] != '.') {
			return Stamp{kind, start, start + length}
		}
	}
}

// readClock reads a run of digits and colons, in which three digits after the seconds are a fraction.
func readClock(run string) (kind Kind, length int) {
	run = strings.TrimRight(run, ":")
	hour, rest, _ := strings.Cut(run, ":")
	minute, rest, hasSeconds := strings.Cut(rest, ":")
	second, fraction, _ := strings.Cut(rest, ":")
	switch {
	case len(hour) != 1 && (len(hour) != 2 || hour > "24"), len(minute) != 2 || minute > "59":
		return None, 0
	case !hasSeconds:
		return Minutes, len(run)
	case len(second) != 2 || second > "60", fraction != "" && (len(fraction) < 3 || strings.Contains(fraction, ":")):
		return None, 0
	}
	return Clock, len(run)
}

// DifferOnlyInDigits reports whether two texts are the same but for the values of their digits, and so have the same layout.
func DifferOnlyInDigits(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	var differences byte
	for i := range len(a) { // with no branch, since which digits differ cannot be foreseen
		differences |= withoutValue[a[i]] ^ withoutValue[b[i]]
	}
	return differences == 0
}

// withoutValue makes each digit a 0.
var withoutValue = func() (table [256]byte) {
	for c := range table {
		table[c] = byte(c)
	}
	copy(table['0':], "0000000000")
	return table
}()
