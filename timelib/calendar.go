package timelib

import "time"

const (
	secondsPerMinute = 60
	secondsPerHour   = 3600
	secondsPerDay    = 86400

	// leapYear stands in for an unknown year, since every day exists in it.
	leapYear = 2000
	// longestLeapGap is the most years from one leap year to the next.
	longestLeapGap = 8
)

func isLeap(year int) bool {
	return year%4 == 0 && (year%100 != 0 || year%400 == 0)
}

func daysInYear(year int) int {
	if isLeap(year) {
		return 366
	}
	return 365
}

var monthLengths = [...]uint8{1: 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func dateExists(year, month, day int) bool {
	if month < 1 || month > 12 || day < 1 {
		return false
	}
	return day <= int(monthLengths[month]) || month == 2 && day == 29 && isLeap(year)
}

// epochDay counts the days from 1970-01-01 to a date in year -399 or later.
// It takes a third of the time of time.Date, which also normalises its input.
func epochDay(year, month, day int) int64 {
	// Years that start in March end with their leap day. One 400-year cycle is
	// added so that the divisions are unsigned.
	y, m := uint64(year+400), uint64(month)
	if m <= 2 {
		y, m = y-1, m+12
	}
	const daysAtEpoch = 865566
	return int64(365*y+y/4-y/100+y/400+(153*(m-3)+2)/5) + int64(day) - daysAtEpoch
}

// fullYear widens a two-digit year as POSIX does.
func fullYear(twoDigits int) int {
	if twoDigits >= 69 {
		return 1900 + twoDigits
	}
	return 2000 + twoDigits
}

// isoWeekDate returns the date of a weekday (Monday is 1) in an ISO 8601 week.
func isoWeekDate(year, week, weekday int) (date time.Time, ok bool) {
	// 4 January is always in week 1.
	anchor := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	date = anchor.AddDate(0, 0, (week-1)*7+weekday-1-daysSince(time.Monday, anchor.Weekday()))
	gotYear, gotWeek := date.ISOWeek()
	return date, gotYear == year && gotWeek == week
}

// weekDate returns the date of a weekday in a year whose week 1 opens on its
// first weekStart.
func weekDate(year, week int, weekStart, weekday time.Weekday) (date time.Time, ok bool) {
	newYear := time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
	date = newYear.AddDate(0, 0, daysSince(newYear.Weekday(), weekStart)+(week-1)*7+daysSince(weekStart, weekday))
	return date, date.Year() == year
}

func daysSince(from, to time.Weekday) int {
	return int(to-from+7) % 7
}

func floorDiv(n, divisor int64) int64 {
	if n < 0 {
		n -= divisor - 1
	}
	return n / divisor
}

// Clamp returns t, or the nearer bound if t is outside [earliest, latest].
func Clamp(t, earliest, latest time.Time) time.Time {
	switch {
	case t.Before(earliest):
		return earliest
	case t.After(latest):
		return latest
	}
	return t
}
