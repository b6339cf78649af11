package inspect

import (
	"errors"
	"strings"
	"time"

	"github.com/restamp/restamp/timelib"
)

// A field collects the values at one path. Whether they are timestamps, or
// text with timestamps inside, is only known at the end, so it tries both.
type field struct {
	path          path
	whole, inside column
	filled        int  // values that are not empty
	namesOther    bool // the key says that numbers are ids, sizes or the like

	dayCounts, clocks int // values that are a spreadsheet's day count, or a time with no date
}

func newField(p path) *field {
	// The finder knows such keys: it passes over an epoch that follows one.
	_, err := timelib.Find(p.name()+"=1500000000", nil)
	return &field{
		path:       p,
		whole:      column{read: timelib.Parse},
		inside:     column{read: timelib.Find},
		namesOther: err != nil,
	}
}

func (f *field) add(s *survey, text string, isString bool) {
	if text != "" {
		f.filled++
	}
	m, err := f.whole.add(s, text)
	f.count(&f.whole, text, m, err, s.defaults.Now)
	f.countNearMiss(text, err)
	if isString {
		m, err = f.inside.add(s, text)
		f.count(&f.inside, text, m, err, s.defaults.Now)
	}
}

// count notes whether a value is evidence that the field holds timestamps.
// Being readable is not enough: any number is an epoch, and 1.2.24 is a date.
func (f *field) count(c *column, text string, m timelib.Match, err error, now time.Time) {
	const firstTenDigitEpoch, tenYears = 1e9, 10 * 366 * 24 * time.Hour
	switch {
	case err != nil && !errors.Is(err, timelib.ErrDateOrder) && !errors.Is(err, timelib.ErrAmbiguousZone):
	case m.Unit != timelib.UnitAuto:
		if !f.namesOther && m.Time.Unix() >= firstTenDigitEpoch && m.Time.Before(now.Add(tenYears)) {
			c.epochs++
		}
	case strings.Count(text, ".") == 2 && len(text) < len("05.03.24"), f.namesOther && len(text) <= len("05.03.24"):
	default:
		c.written++
	}
}

// timestamps returns the column that describes the field, or nil if it does
// not hold timestamps.
func (f *field) timestamps() *column {
	whole, inside := f.whole.written+f.whole.epochs, f.inside.written+f.inside.epochs
	// A written date is no accident, so a few of them among junk are enough.
	holdsWhole := whole > 0 && (2*whole >= f.filled || 10*f.whole.written >= f.filled)
	holdsInside := inside > 0 && (2*inside >= f.filled || f.path.isRaw())
	switch {
	case holdsWhole && (!holdsInside || 2*whole >= inside):
		return &f.whole
	case holdsInside:
		return &f.inside
	}
	return nil
}

// A column is the values of a field under one way of reading them.
type column struct {
	read            func(string, *timelib.Defaults) (timelib.Match, error)
	written, epochs int // the values that are convincing as timestamps

	// The order of day and month is only known at the end as well. From the
	// first value that depends on it, byOrder takes over from tally.
	tally   tally
	byOrder *[timelib.YearFirst + 1]tally
}

// add tallies a value, and returns how it reads with the user's defaults.
func (c *column) add(s *survey, text string) (timelib.Match, error) {
	m, err := c.read(text, &s.defaults)
	if c.byOrder == nil {
		if m.Order == timelib.OrderAuto && (err == nil || !errors.Is(err, timelib.ErrDateOrder)) {
			c.tally.add(s, text, m, err)
			return m, err
		}
		c.byOrder = &[...]tally{c.tally, c.tally.clone(), c.tally.clone(), c.tally.clone()}
	}
	given := s.defaults.Order
	for order := timelib.OrderAuto; order <= timelib.YearFirst; order++ {
		s.defaults.Order = order
		m, err := c.read(text, &s.defaults)
		c.byOrder[order].add(s, text, m, err)
	}
	s.defaults.Order = given
	return m, err
}
