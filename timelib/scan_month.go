package timelib

// This file holds the shapes of date that name their month.

// monthName reads a month name that is a word of its own.
func (s *scanner) monthName(i int) (month, end int) {
	if !isLetter(s.at(i)) {
		return 0, i
	}
	month, end = readMonth(s.text, i)
	if isLetter(s.at(end)) {
		return 0, i
	}
	return month, end
}

// monthNameBefore finds a month name that leads up to the digits at i.
func (s *scanner) monthNameBefore(i int) (month, start, end int) {
	if isDigit(s.at(i - 2)) {
		return 0, 0, 0 // A short cut through rows of figures.
	}
	start, end = s.wordBefore(i)
	if end-start < shortNameBytes {
		return 0, 0, 0
	}
	month, _ = s.monthName(start)
	return month, start, end
}

// skipGap passes what may part the pieces of a date: nothing, a dash or slash,
// or spaces after an optional point and comma.
func (s *scanner) skipGap(i int) int {
	if c := s.at(i); c == '-' || c == '/' {
		return i + 1
	} else if c == '\\' && s.at(i+1) == '/' {
		return i + 2 // As some JSON writers spell a slash.
	}
	if s.at(i) == '.' {
		i++
	}
	if s.at(i) == ',' {
		i++
	}
	for limit := i + 3; i < limit && s.at(i) == ' '; {
		i++
	}
	return i
}

// skipOrdinalSuffix passes the letters of 1st, 2nd, 3rd and 4th.
func (s *scanner) skipOrdinalSuffix(i int) int {
	if !isLetter(s.at(i)) || !isLetter(s.at(i+1)) || isLetter(s.at(i+2)) {
		return i
	}
	var buffer [2]byte
	switch string(lowerInto(buffer[:], s.text[i:i+2])) {
	case "st", "nd", "rd", "th":
		return i + 2
	}
	return i
}

// dayThenMonthName reads 05/Mar/2024, 5th of March 2024, 05MAR24 and 05-Mar.
func (s *scanner) dayThenMonthName(i, dayEnd int) bool {
	nameAt := s.skipGap(s.skipOrdinalSuffix(dayEnd))
	if s.at(nameAt) == 'o' && s.has(nameAt, "of ") {
		nameAt += len("of ")
	}
	month, nameEnd := s.monthName(nameAt)
	if month == 0 || !s.isWordStart(i) || s.continuesNumber(i, '.') {
		return false
	}
	s.begin(needsClock, s.at(nameAt-1), i, nameEnd)
	s.month = month
	s.day, _ = s.number(i)
	s.note("%d", i, dayEnd)
	s.noteName("%b", "%B", nameAt, nameEnd)
	s.yearAfterName()

	if s.kind != needsContext {
		return true
	}
	if s.order == YearFirst && dayEnd-i == 2 {
		s.year, s.day = fullYear(s.day), s.year%100
		s.readOrder = YearFirst
		s.note("%y", i, dayEnd)
		s.note("%d", s.end-2, s.end)
	}
	// In "pid 12 Mar 15 10:20:30" the 12 is no day, and the 15 no year.
	return s.whole || s.at(dayEnd) != ' ' || s.at(s.end-3) != ' ' || s.isIntroduced(i)
}

// isIntroduced reports whether the text before i leads one to expect a date.
func (s *scanner) isIntroduced(i int) bool {
	switch s.at(i - 1) {
	case '[', '(', '"':
		return true
	}
	return s.at(i) == '0' || opensText(s.text, i) || s.isWeekday(s.wordBefore(i)) || labelBefore(s.text, i) == timeLabel
}

// monthNameThenDay reads Mar 5, March 5th, 2024 and Mar-05-24.
func (s *scanner) monthNameThenDay(i, dayEnd int) bool {
	month, nameAt, nameEnd := s.monthNameBefore(i)
	if month == 0 || s.skipGap(nameEnd) != i {
		return false
	}
	s.begin(needsClock, s.at(i-1), nameAt, s.skipOrdinalSuffix(dayEnd))
	s.month = month
	s.day, _ = s.number(i)
	s.noteName("%b", "%B", nameAt, nameEnd)
	s.note("%d", i, dayEnd)
	s.yearAfterName()
	// ps prints the day that a process started as Mar05, and then its CPU time.
	return !s.yearless || nameEnd < i || s.isIntroduced(nameAt)
}

// yearAfterName extends a day and month over their year, if one follows.
func (s *scanner) yearAfterName() {
	i := s.skipGap(s.end)
	if s.at(i) == '\'' {
		i++
	}
	year, digits := s.number(i)
	end := i + digits
	// Two digits may be the hour instead, unless a whole clock follows them.
	isHour := (s.at(end) == ':' || s.at(end) == '.') && isDigit(s.at(end+1)) &&
		(s.at(i-1) == ' ' || s.at(end+3) != ':' || s.at(end+6) != ':' || isDigit(s.at(end+9)))
	switch {
	case digits == 4:
		s.kind, s.year = standsAlone, year
	case digits == 2 && !isHour && !s.isMeridiem(skipSpace(s.text, end)):
		s.kind, s.year = needsContext, fullYear(year)
	default:
		s.yearless = true
		return
	}
	s.end = end
	s.note(yearVerb(digits), i, end)
}

// yearThenMonthName reads 2024 Mar 05, 2024-Mar-05 and 2024Mar05.
func (s *scanner) yearThenMonthName(i int) bool {
	nameAt := s.skipGap(i + 4)
	month, nameEnd := s.monthName(nameAt)
	if month == 0 {
		return false
	}
	year, _ := s.number(i)
	dayAt := s.skipGap(nameEnd)
	day, digits := s.number(dayAt)
	if digits == 0 || digits > 2 {
		return false
	}
	// The number before a syslog date is often a port or a process id.
	if !s.whole && (!isComputerYear(year) || !s.isWordStart(i) || s.continuesNumber(i, ':') || s.continuesNumber(i, '.')) {
		return false
	}
	s.begin(standsAlone, s.at(nameEnd), i, s.skipOrdinalSuffix(dayAt+digits))
	s.year, s.month, s.day = year, month, day
	s.note("%Y", i, i+4)
	s.noteName("%b", "%B", nameAt, nameEnd)
	s.note("%d", dayAt, dayAt+digits)
	return true
}

// monthAndYear reads March 2024 as the first of the month.
func (s *scanner) monthAndYear(i int) bool {
	month, nameAt, nameEnd := s.monthNameBefore(i)
	if month == 0 || i+4 != len(s.text) {
		return false
	}
	s.begin(needsContext, ' ', nameAt, i+4)
	s.year, _ = s.number(i)
	s.month, s.day = month, 1
	s.noteName("%b", "%B", nameAt, nameEnd)
	s.note("%Y", i, s.end)
	return true
}
