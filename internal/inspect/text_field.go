package inspect

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/timelib"
)

func (p *printer) field(f Field) {
	heading := p.Paint(termtext.Bold, termtext.Flat(f.Path))
	if f.Values > 1 {
		heading += fmt.Sprintf("  %s of %s values read", termtext.Number(f.Read), termtext.Number(f.Values))
	}
	p.line(heading)
	if len(f.Layouts) > 0 && (f.Embedded || f.Values == 1) {
		p.underlined(f.Layouts[0])
	}
	if f.Values == 1 && len(f.Layouts) == 1 {
		p.rows("time", p.Paint(termtext.Bold, f.Earliest))
		p.rows("layout", p.Paint(termtext.Cyan, formatName(f.Layouts[0])))
	} else {
		p.layouts(f)
	}
	p.assumptions(f)
	p.order(f.Order)
	p.problems("unreadable", f.Unreadable, termtext.Count(f.Unreadable.Count, "value")+unreadableHint(f))
	p.problems("outliers", f.Outliers, termtext.Count(f.Outliers.Count, "value")+" far from the rest, left out of the histogram")
	if f.Read > 1 {
		p.rows("range", f.Earliest+" to "+f.Latest)
		p.histogram(f.Histogram)
	}
}

// underlined shows an example in its text, on one line, with the timestamp marked.
func (p *printer) underlined(l Layout) {
	before, value, after := termtext.Flat(l.before), termtext.Flat(l.Example.Value), termtext.Flat(l.after)
	room := max(p.columns-len("  ")-uniseg.StringWidth(value), 0)
	after = termtext.CutEnd(after, max(room-uniseg.StringWidth(before), room/3))
	before = termtext.CutStart(before, room-uniseg.StringWidth(after))
	p.line("  " + before + p.Paint(termtext.Cyan, value) + after)
	p.line(strings.Repeat(" ", len("  ")+uniseg.StringWidth(before)) + p.Paint(termtext.Cyan, strings.Repeat("^", uniseg.StringWidth(value))))
}

func formatName(l Layout) string {
	if l.Format == "" {
		return "(no format)"
	}
	return termtext.Flat(l.Format)
}

func (p *printer) layouts(f Field) {
	shown := f.Layouts[:min(len(f.Layouts), maxLayoutsShown)]
	formatWidth, others := 0, f.Read
	for _, l := range shown {
		formatWidth = max(formatWidth, uniseg.StringWidth(formatName(l)))
		others -= l.Count
	}
	var lines []string
	countWidth := len(termtext.Number(f.Read))
	for _, l := range shown {
		name := formatName(l)
		lines = append(lines, fmt.Sprintf("%*s  %s%s  %s", countWidth, termtext.Number(l.Count),
			p.Paint(termtext.Cyan, name), termtext.Padding(name, formatWidth), termtext.Flat(l.Example.Value)))
	}
	if others > 0 {
		lines = append(lines, fmt.Sprintf("%*s  in other layouts", countWidth, termtext.Number(others)))
	}
	p.rows("layouts", lines...)
}

func (p *printer) assumptions(f Field) {
	share := func(count int) string {
		if count == f.Read {
			return ""
		}
		return " for " + termtext.Count(count, "value")
	}
	if f.Zone != nil {
		p.rows("zone", p.Paint(termtext.Yellow, f.Zone.From+" assumed")+share(f.Zone.Count)+"; --tz sets it")
	}
	if f.Year != nil {
		p.rows("year", p.Paint(termtext.Yellow, "assumed")+share(f.Year.Count)+", from "+f.Year.From)
	}
	var units []string
	for unit := timelib.Seconds; unit <= timelib.Nanoseconds; unit++ {
		if count := f.EpochUnits[unit.String()]; count > 0 {
			units = append(units, p.Paint(termtext.Yellow, unit.String()+" assumed")+share(count)+", from the number of digits")
		}
	}
	p.rows("epoch unit", units...)
}

var orderNames = map[string]string{"mdy": "month first", "dmy": "day first", "ymd": "year first"}

func (p *printer) order(o *Order) {
	if o == nil {
		return
	}
	var possible []string
	for _, order := range o.Possible {
		possible = append(possible, orderNames[order])
	}
	var lines []string
	switch o.Verdict {
	case Proven:
		lines = append(lines, p.Paint(termtext.Green, possible[0]+", proven"))
	case Unknown:
		lines = append(lines, p.Paint(termtext.Yellow, "cannot be known")+": "+strings.Join(possible, " or "))
	case Conflicting:
		lines = append(lines, p.Paint(termtext.Red, "conflicting")+": no one order fits every value")
	}
	for _, against := range o.RuledOut {
		lines = append(lines, fmt.Sprintf("%s  %s  %s", p.position(against.Example), quoted(against.Example.Value),
			p.Paint(termtext.Dim, "cannot be "+orderNames[against.Order])))
	}
	if used, named := orderNames[o.Used]; named && (o.Verdict != Proven || o.Used != o.Possible[0]) {
		lines = append(lines, "read here as "+used+"; --date-order sets it")
	}
	p.rows("date order", lines...)
}

func unreadableHint(f Field) string {
	switch {
	case f.tally.ambiguousZones > 0:
		return "; --tz says which zone an abbreviation means"
	case f.tally.order.refused+f.tally.order.doubted > 0 && f.Read == 0:
		return "; --date-order says how to read them"
	case !f.Embedded || !f.path.isRaw() || f.Unreadable.Count == 0:
		return ""
	case f.Unreadable.Count == 1 && f.Unreadable.Examples[0].Line == 1:
		return "; if it is a header, --format csv reads a table"
	}
	return "; --multiline joins such lines to the one before"
}

func (p *printer) problems(label string, problems Problems, heading string) {
	if problems.Count == 0 {
		return
	}
	lines := []string{p.Paint(termtext.Red, heading)}
	for _, e := range problems.Examples {
		parts := []string{p.position(e)}
		if e.Value != "" {
			parts = append(parts, quoted(e.Value))
		}
		// The commonest reason would only repeat the heading.
		if note := e.Time + e.Reason; note != noTimestamp {
			parts = append(parts, p.Paint(termtext.Dim, termtext.Flat(note)))
		}
		lines = append(lines, strings.Join(parts, "  "))
	}
	if more := problems.Count - len(problems.Examples); more > 0 {
		lines = append(lines, "and "+termtext.Number(more)+" more")
	}
	p.rows(label, lines...)
}

func (p *printer) position(e Example) string {
	if p.manySources {
		return termtext.Flat(e.File) + ":" + strconv.Itoa(e.Line)
	}
	return "line " + strconv.Itoa(e.Line)
}

func quoted(value string) string {
	return `"` + termtext.Flat(termtext.Shorten(value, maxValueRunesRow)) + `"`
}
