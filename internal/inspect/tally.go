package inspect

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/restamp/restamp/internal/stream/stamp"
	"github.com/restamp/restamp/timelib"
)

const (
	maxLayouts     = 32
	maxExamples    = 5
	maxValueRunes  = 200
	maxContextSize = 120 // bytes on each side of a timestamp inside text
)

// A tally sums up some timestamps. Tallies can be added together, and the order does not matter.
type tally struct {
	read                     int
	layouts                  []Layout
	zoneAssumed, yearAssumed int
	zones                    []string // that were assumed
	zoneless                 bool     // UTC was assumed because the user gave no zone
	datesAlone               int
	finerThanMillis          bool
	units                    [timelib.Nanoseconds + 1]int
	order                    orderEvidence
	unreadable               Problems
	ambiguousZones           int
	earliest, latest         extremes
	histogram                histogram
	models                   []model
}

// A model is a timestamp whose layout has been worked out. One that differs only in its digits has the same.
type model struct {
	text   string
	order  timelib.DateOrder
	unit   timelib.Unit
	layout int // an index in layouts
}

// add counts what read made of text.
func (t *tally) add(s *survey, text string, read timelib.Reader, m *timelib.Match, err error) {
	if m.Order != timelib.OrderAuto || err != nil {
		t.order.add(s, text, read, m, err)
	}
	if err != nil {
		if errors.Is(err, timelib.ErrAmbiguousZone) {
			t.ambiguousZones++
		}
		t.unreadable.add(&s.at, text, err.Error())
		return
	}
	t.read++
	if int(m.Unit) < len(t.units) {
		t.units[m.Unit]++
	}
	if m.ZoneAssumed {
		t.zoneAssumed++
		zone := s.worker.Defaults().Zone
		t.zones, t.zoneless = including(t.zones, zone.String()), t.zoneless || zone == nil // A nil Location calls itself UTC.
	}
	if m.YearAssumed {
		t.yearAssumed++
	}
	if m.DateOnly {
		t.datesAlone++
	}
	t.finerThanMillis = t.finerThanMillis || m.Time.Nanosecond()%1e6 != 0
	t.addLayout(s, text, m)
	t.histogram.add(m.Time.Unix(), 1)
	t.earliest.offer(m.Time, -1, &s.at, text[m.Start:m.End])
	t.latest.offer(m.Time, +1, &s.at, text[m.Start:m.End])
}

// including returns a sorted set with one more member.
func including[T cmp.Ordered](set []T, member T) []T {
	if i, found := slices.BinarySearch(set, member); !found {
		return slices.Insert(set, i, member)
	}
	return set
}

func (t *tally) addLayout(s *survey, text string, m *timelib.Match) {
	const maxModels = 16
	written := text[m.Start:m.End]
	for i := range t.models {
		if known := &t.models[i]; known.order == m.Order && known.unit == m.Unit && stamp.DifferOnlyInDigits(written, known.text) {
			t.layouts[known.layout].Count++
			return
		}
	}
	s.scratch = m.AppendLayout(s.scratch[:0], text)
	i := slices.IndexFunc(t.layouts, func(l Layout) bool { return l.Format == string(s.scratch) })
	if i < 0 {
		if len(t.layouts) == maxLayouts || len(s.scratch) > maxValueRunes {
			return
		}
		before, after := surroundings(text, m.Start, m.End)
		i, t.layouts = len(t.layouts), append(t.layouts, Layout{Format: string(s.scratch), Example: newExample(&s.at, written, m.Time), before: before, after: after})
	}
	t.layouts[i].Count++
	if len(t.models) == maxModels {
		t.models = t.models[:maxModels/2]
	}
	t.models = append(t.models, model{strings.Clone(written), m.Order, m.Unit, i})
}

func (t *tally) absorb(other *tally) {
	t.read += other.read
	t.zoneAssumed += other.zoneAssumed
	t.yearAssumed += other.yearAssumed
	t.datesAlone += other.datesAlone
	t.ambiguousZones += other.ambiguousZones
	t.finerThanMillis, t.zoneless = t.finerThanMillis || other.finerThanMillis, t.zoneless || other.zoneless
	for _, zone := range other.zones {
		t.zones = including(t.zones, zone)
	}
	for unit, count := range other.units {
		t.units[unit] += count
	}
	for _, l := range other.layouts {
		i := slices.IndexFunc(t.layouts, func(known Layout) bool { return known.Format == l.Format })
		switch {
		case i < 0:
			t.layouts = append(t.layouts, l)
		case l.Example.at.compare(&t.layouts[i].Example.at) < 0:
			l.Count += t.layouts[i].Count
			t.layouts[i] = l
		default:
			t.layouts[i].Count += l.Count
		}
	}
	slices.SortFunc(t.layouts, func(a, b Layout) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), a.Example.at.compare(&b.Example.at), cmp.Compare(a.Format, b.Format))
	})
	t.models = nil // Their indexes no longer hold.
	t.order.absorb(&other.order)
	t.unreadable.absorb(other.unreadable)
	t.earliest.absorb(&other.earliest, -1)
	t.latest.absorb(&other.latest, +1)
	t.histogram.absorb(&other.histogram)
}

func formatTime(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
