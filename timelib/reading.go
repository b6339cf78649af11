package timelib

import "time"

// A reading is what a text says about an instant. Every parser fills one in,
// and instant applies the rules that they share.
type reading struct {
	year, month, day            int
	hour, minute, second, nanos int
	yearless                    bool
	ordinal                     bool // day counts from 1 January, and month is unused

	// The zone, from the strongest evidence to the weakest.
	hasOffset     bool
	offsetSeconds int
	location      *time.Location
	abbreviation  string
}

func (r *reading) setDate(date time.Time) {
	year, month, day := date.Date()
	r.year, r.month, r.day = year, int(month), day
	r.yearless, r.ordinal = false, false
}

func (r *reading) setOffset(seconds int) {
	r.hasOffset, r.offsetSeconds = true, seconds
}

func (r *reading) hasZone() bool {
	return r.hasOffset || r.location != nil || r.abbreviation != ""
}

// applyMeridiem turns a 12-hour clock into a 24-hour one. It tolerates the
// redundant "14:00 PM" but reports false for "14:00 AM".
func (r *reading) applyMeridiem(pm bool) bool {
	switch {
	case r.hour > 12:
		return pm
	case pm:
		r.hour = r.hour%12 + 12
	default:
		r.hour %= 12
	}
	return true
}

func (r *reading) instant(d *Defaults) (time.Time, error) {
	switch {
	case r.hour > 23 || r.minute > 59 || r.second > 60:
		return time.Time{}, ErrNoMatch
	case !r.yearless:
		return r.inYear(r.year, d)
	case d != nil && d.Year != 0:
		return r.inYear(d.Year, d)
	}
	return r.inLatestYear(d)
}

func (r *reading) inLatestYear(d *Defaults) (time.Time, error) {
	limit := d.latestYearless()
	// East of Greenwich the limit may be in the next year already.
	latest := limit.Add(24 * time.Hour).Year()
	for year := latest; year >= latest-longestLeapGap-1; year-- {
		if !r.existsIn(year) {
			continue
		}
		if t, err := r.inYear(year, d); err != nil || !t.After(limit) {
			return t, err
		}
	}
	return time.Time{}, ErrNoMatch
}

func (r *reading) existsIn(year int) bool {
	if r.ordinal {
		return r.day >= 1 && r.day <= daysInYear(year)
	}
	return dateExists(year, r.month, r.day)
}

func (r *reading) inYear(year int, d *Defaults) (time.Time, error) {
	if year < 0 || !r.existsIn(year) {
		return time.Time{}, ErrNoMatch
	}
	month := r.month
	if r.ordinal {
		month = 1
	}
	// time.Time has no leap seconds, so second 60 is read as 59.
	seconds := epochDay(year, month, r.day)*secondsPerDay +
		int64(r.hour*secondsPerHour+r.minute*secondsPerMinute+min(r.second, 59))
	switch {
	case r.hasOffset:
		seconds -= int64(r.offsetSeconds)
	case r.location != nil:
		seconds = resolveSeconds(seconds, r.location)
	case r.abbreviation != "":
		offset, err := abbreviationOffset(r.abbreviation, seconds, d.zone())
		if err != nil {
			return time.Time{}, err
		}
		seconds -= int64(offset)
	case d.zone() != time.UTC:
		seconds = resolveSeconds(seconds, d.Zone)
	}
	return time.Unix(seconds, int64(r.nanos)).UTC(), nil
}
