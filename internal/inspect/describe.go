package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/timelib"
)

// report adds up the surveys.
func (in *inspection) report() *Report {
	r := &Report{Broken: in.broken, Fields: []Field{}, files: len(in.sources), everyField: in.EveryField, fromPipe: len(in.Paths) == 0}
	for _, s := range in.surveys {
		r.Outside, r.Truncated = r.Outside+s.outside, r.Truncated || s.truncated
	}
	batches, all := in.allBatches(), new(batch)
	for _, b := range batches {
		all.absorb(b)
	}
	r.Events, r.Time, r.TimeSources = all.events, in.describeTime(all), all.sources

	var nearMisses []string
	for _, f := range in.allFields() {
		if slices.ContainsFunc(r.TimeSources, func(s TimeSource) bool { return s.Clock != "" && s.Clock == f.path.name() }) {
			continue // It is part of the event's time, though 10.05.00 could pass for a date.
		}
		if t, embedded := f.timestamps(); t != nil {
			d := in.describe(t, f.path.String(), embedded)
			d.path, d.unsureNumbers = f.path, f.whole.numbers > 0 && !f.saysTime
			r.Fields = append(r.Fields, d)
		} else if note := f.nearMiss(); note != "" {
			nearMisses = append(nearMisses, note)
		}
	}

	if !in.Folder && len(combinedBy(batches, (*batch).signature)) <= 1 || len(batches) == 0 {
		r.Notes, r.Command = append(r.fieldNotes(), nearMisses...), in.normaliseCommand(r)
		return r
	}
	r.Kinds = in.describeKinds(in.kinds(batches))
	r.chart = r.Kinds[:min(len(r.Kinds), maxKinds)]
	if len(in.sources) <= fewFiles {
		r.chart = in.describeKinds(batches)
	}
	r.Notes, r.Command = kindNotes(r.Kinds), in.mergeCommand()
	return r
}

// allFields returns them in order of appearance.
func (in *inspection) allFields() []*field {
	byPath := map[string]*field{}
	for _, s := range in.surveys {
		for _, f := range s.fields {
			if known := byPath[f.path.String()]; known != nil {
				known.absorb(f)
			} else {
				byPath[f.path.String()] = f
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *field) int { return cmp.Or(a.first.compare(&b.first), a.rank-b.rank) })
}

func (s TimeSource) name() string {
	if s.Clock != "" {
		return s.Path + " + " + s.Clock
	}
	return s.Path
}

// describeTime returns nil if no event has a time.
func (in *inspection) describeTime(b *batch) *Field {
	if len(b.sources) == 0 {
		return nil
	}
	d := in.describe(&b.tally, b.sources[0].Path, b.sources[0].Embedded)
	d.Values = b.events
	return &d
}

func (in *inspection) describeKinds(batches []*batch) []Kind {
	const mostBars = 48 // with the names, they fit in 80 columns
	names, kinds, tallies := input.ShortNames(in.sources), make([]Kind, len(batches)), make([]*tally, len(batches))
	for i, b := range batches {
		kinds[i] = Kind{Glob: b.glob(names), Files: len(b.inputs), Format: string(b.format), Events: b.events, Time: in.describeTime(b), TimeSources: b.sources}
		tallies[i] = &b.tally
	}
	for i, chart := range onOneAxis(tallies, mostBars) {
		if chart != nil {
			kinds[i].Time.Histogram = chart
		}
	}
	return kinds
}

func (in *inspection) describe(t *tally, path string, embedded bool) Field {
	d := Field{
		Path:       path,
		Embedded:   embedded,
		Values:     t.read + t.unreadable.Count,
		Read:       t.read,
		Layouts:    append([]Layout{}, t.layouts[:min(len(t.layouts), maxLayouts)]...),
		EpochUnits: map[string]int{},
		Order:      t.order.describe(slices.Contains(in.TimeArgs, "--date-order") || in.Time.DateOrder != timelib.OrderAuto),
		Unreadable: t.unreadable,

		tally: t,
	}
	if t.read == 0 {
		return d
	}
	if t.zoneAssumed > 0 {
		d.Zone = &Assumption{t.zoneAssumed, strings.Join(t.zones, ", ")}
	}
	if t.yearAssumed > 0 {
		d.Year = &Assumption{t.yearAssumed, in.yearSource()}
	}
	for unit := timelib.Seconds; unit <= timelib.Nanoseconds; unit++ {
		if t.units[unit] > 0 {
			d.EpochUnits[unit.String()] = t.units[unit]
		}
	}
	d.Earliest, d.Latest = formatTime(t.earliest.sorted()[0].time), formatTime(t.latest.sorted()[0].time)
	d.Histogram, d.Outliers = onOneAxis([]*tally{t}, maxBars)[0], t.outliers()
	return d
}

func (t *tally) outliers() (p Problems) {
	usual := t.histogram.usual(t.read)
	for start, count := range t.histogram.counts {
		if !usual.contains(start) {
			p.Count += *count
		}
	}
	for _, item := range t.earliest.sorted() {
		if item.time.Unix() < usual.start {
			p.Examples = append(p.Examples, item.example())
		}
	}
	for _, item := range t.latest.sorted() {
		if item.time.Unix() >= usual.end {
			p.Examples = append(p.Examples, item.example())
		}
	}
	return p
}

func (in *inspection) yearSource() string {
	switch {
	case in.Time.Year != 0:
		return "--year"
	case in.Time.Now != nil:
		return "--now"
	case !in.sources[0].ModTime.IsZero():
		return "the file's modification time"
	}
	return "the clock"
}

func (r *Report) fieldNotes() (notes []string) {
	for _, f := range r.Fields {
		isTime := r.Time != nil && r.Time.Path == f.Path
		switch {
		case f.Order != nil && f.Order.guessed && (isTime || !f.Embedded):
			notes = append(notes, f.Path+": "+cmp.Or(orderNames[f.Order.Used], "the date order")+" is a guess; add --date-order before you run this.")
		case f.unsureNumbers && !f.Embedded && !isTime:
			notes = append(notes, f.Path+": its name does not say that its numbers are times, so the command leaves it alone.")
		}
	}
	return notes
}

// kindNotes say what a merge needs to be told.
func kindNotes(kinds []Kind) (notes []string) {
	var zoneless []string
	for _, k := range kinds {
		switch t := k.Time; {
		case t == nil:
			notes = append(notes, k.Glob+" has no time, so merge fails its events. Leave it out, or name the field with --time-field.")
			continue
		case t.Order != nil && t.Read < t.Values && t.tally.order.doubted+t.tally.order.refused > 0:
			notes = append(notes, k.Glob+" needs its date order, such as --date-order "+shellQuote(k.Glob+"=dmy")+".")
		case t.tally.ambiguousZones > 0:
			notes = append(notes, k.Glob+" has a zone abbreviation with several meanings; add --tz "+shellQuote(k.Glob+"=ZONE")+".")
		}
		if k.Time.tally.zoneless {
			zoneless = append(zoneless, "--tz "+shellQuote(k.Glob+"=ZONE"))
		}
	}
	if len(zoneless) > 0 {
		notes = append(notes, "Where UTC is assumed and a row of the chart is out of line, add its zone: "+strings.Join(zoneless[:min(len(zoneless), 3)], " or "))
	}
	return notes
}
