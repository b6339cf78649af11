package inspect

import (
	"strings"

	"github.com/restamp/restamp/internal/diag/termtext"
)

// kinds gives each kind of file two lines, and then a row of one chart.
func (p *printer) kinds(r *Report) {
	p.line(termtext.Count(r.files, "file") + ", " + eventCount(r) + ".")
	p.omissions(r)
	p.line("")
	shown := r.Kinds
	if !r.everyField {
		shown = shown[:min(len(shown), maxKinds)]
	}
	for _, k := range shown {
		p.kind(k)
	}
	if more := len(r.Kinds) - len(shown); more > 0 {
		p.line("and " + termtext.Count(more, "more kind") + " of file; --all shows them")
	}
	p.chart(r.chart)
}

func (p *printer) kind(k Kind) {
	facts := []string{termtext.Count(k.Events, "event")}
	if k.Files > 1 {
		facts = []string{termtext.Count(k.Files, "file"), facts[0]}
	}
	t := k.Time
	if t != nil && t.Read > 0 {
		facts = append(facts, span(t.Earliest, t.Latest))
	}
	p.line(p.Paint(termtext.Bold, termtext.Flat(k.Glob)) + "  " + strings.Join(facts, ", "))
	if t == nil {
		p.line("  " + p.Paint(termtext.Red, "no time found"))
		return
	}
	facts = []string{"time " + p.places(k.TimeSources)}
	if len(t.Layouts) > 0 {
		facts[0] += " as " + p.Paint(termtext.Cyan, formatName(t.Layouts[0]))
	}
	if len(t.Layouts) > 1 {
		facts[0] += " or " + termtext.Count(len(t.Layouts)-1, "other layout")
	}
	switch {
	case t.tally.zoneless:
		facts = append(facts, p.Paint(termtext.Yellow, "UTC assumed"))
	case t.Zone != nil:
		facts = append(facts, "in "+t.Zone.From)
	case len(t.EpochUnits) > 0:
		facts = append(facts, "an epoch")
	case t.Read > 0:
		facts = append(facts, "with its zone")
	}
	if t.Year != nil {
		facts = append(facts, p.Paint(termtext.Yellow, "year assumed"))
	}
	if t.Read < t.Values {
		facts = append(facts, p.Paint(termtext.Red, termtext.Count(t.Values-t.Read, "event")+" with no readable time"))
	}
	p.line("  " + strings.Join(facts, ", "))
}

// span shortens two RFC 3339 times in UTC to the second, and names their day once if they share it.
func span(earliest, latest string) string {
	short := func(rfc3339 string) (date, clock string) {
		date, clock, _ = strings.Cut(rfc3339, "T")
		return date, clock[:len("15:04:05")]
	}
	firstDate, firstClock := short(earliest)
	lastDate, lastClock := short(latest)
	if lastDate != firstDate {
		lastClock = lastDate + " " + lastClock
	}
	return firstDate + " " + firstClock + " to " + lastClock + " UTC"
}
