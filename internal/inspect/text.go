package inspect

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/timelib"
)

const (
	labelWidth       = len("  unreadable  ")
	maxLayoutsShown  = 8
	maxValueRunesRow = 60
	maxNotesShown    = 6
	// Up to fewFields, each is shown in full. Beyond that, the first maxFieldsListed get a line each.
	fewFields, maxFieldsListed = 4, 12
)

// WriteText writes the report for a person, on a terminal of the given columns.
func (r *Report) WriteText(w io.Writer, painter termtext.Painter, columns int) error {
	p := printer{Painter: painter, columns: columns, manySources: r.files > 1}
	if len(r.Kinds) > 0 {
		p.kinds(r)
	} else {
		p.summary(r)
	}
	if len(r.Kinds) == 0 || r.everyField {
		p.fields(r)
	}
	p.notes(r)
	p.command(r)
	_, err := io.WriteString(w, p.out.String())
	return err
}

// A printer lays out a report. Whatever came from the input goes through display.
type printer struct {
	termtext.Painter
	columns     int
	manySources bool
	out         strings.Builder
}

func (p *printer) line(text string) {
	p.out.WriteString(strings.TrimRight(text, " ") + "\n")
}

// rows prints lines in a column, with a label beside the first.
func (p *printer) rows(label string, lines ...string) {
	for _, text := range lines {
		p.line("  " + p.Paint(termtext.Dim, label) + strings.Repeat(" ", labelWidth-2-len(label)) + text)
		label = ""
	}
}

// notes come last, since the command is what gets read and it cannot show its doubts.
func (p *printer) notes(r *Report) {
	notes := r.Notes
	if len(notes) > maxNotesShown && !r.everyField {
		notes = append(slices.Clip(notes[:maxNotesShown]), "and "+termtext.Count(len(notes)-maxNotesShown, "more note")+"; --all shows them.")
	}
	if len(notes) > 0 {
		p.line("")
	}
	for _, note := range notes {
		p.line(p.Paint(termtext.Yellow, termtext.Flat(note)))
	}
}

func (p *printer) command(r *Report) {
	if r.Command == "" {
		return
	}
	p.line("")
	purpose := "To normalise to RFC 3339 in UTC"
	if len(r.Kinds) > 0 {
		purpose = "To merge them into one timeline"
	} else if r.fromPipe {
		purpose += ", pipe the same input to"
	}
	p.line(purpose + ":")
	for line := range strings.SplitSeq(r.Command, "\n") {
		p.line("  " + p.Paint(termtext.Green, line))
	}
}

func (p *printer) summary(r *Report) {
	switch {
	case r.Events == 0 && r.Outside == 0:
		p.line("The input has no events.")
	case r.Events == 0:
		p.line("No event is in the window, of " + termtext.Number(r.Outside) + ".")
	case r.Time != nil:
		p.line("The event's time is " + p.places(r.TimeSources) + ". " + eventCount(r) + ", with timestamps in " + termtext.Count(max(len(r.Fields), 1), "field") + ".")
	case len(r.Fields) == 0:
		p.line("No timestamps found in " + eventCount(r) + ".")
	default:
		p.line("No field says when the event happened; --time-field names one. " + eventCount(r) + ", with timestamps in " + termtext.Count(len(r.Fields), "field") + ".")
	}
	p.omissions(r)
}

func eventCount(r *Report) string {
	if r.Outside > 0 {
		return termtext.Count(r.Events, "event") + " of " + termtext.Number(r.Events+r.Outside) + " in the window"
	}
	return termtext.Count(r.Events, "event")
}

// places says where events have their time.
func (p *printer) places(sources []TimeSource) string {
	const shown = 3
	var parts []string
	for _, source := range sources[:min(len(sources), shown)] {
		part := p.Paint(termtext.Bold, termtext.Flat(source.name()))
		if len(sources) > 1 {
			part += " (" + termtext.Number(source.Count) + ")"
		}
		parts = append(parts, part)
	}
	if len(sources) > shown {
		parts = append(parts, "or "+termtext.Count(len(sources)-shown, "other field"))
	}
	return "in " + strings.Join(parts, ", ")
}

// fields leads with the event's time.
func (p *printer) fields(r *Report) {
	others := slices.Clone(r.Fields)
	if r.Time != nil && len(r.Kinds) == 0 {
		first, source := *r.Time, r.TimeSources[0]
		i := slices.IndexFunc(others, func(f Field) bool { return f.Path == source.Path })
		switch {
		case len(r.TimeSources) > 1:
			first.Path, i = "The event's time", -1
		case source.Clock != "":
			first.Path = source.name()
		case i >= 0:
			first = others[i] // It also has the values that are no timestamps.
		}
		if i >= 0 {
			others = slices.Delete(others, i, i+1)
		}
		p.line("")
		p.field(first)
	}
	if len(r.Fields) > fewFields && !r.everyField {
		p.list(others)
		return
	}
	for _, f := range others {
		p.line("")
		p.field(f)
	}
}

// list gives a line to each of the fields that have the most timestamps.
func (p *printer) list(fields []Field) {
	slices.SortStableFunc(fields, func(a, b Field) int { return b.Read - a.Read })
	shown := fields[:min(len(fields), maxFieldsListed)]
	const widestPath = 36
	paths := make([]string, len(shown))
	for i, f := range shown {
		paths[i] = termtext.CutStart(termtext.Flat(f.Path), widestPath)
	}
	p.line("")
	p.line(p.Paint(termtext.Bold, "Other timestamps") + "; --all shows them in full")
	for i, f := range shown {
		text := fmt.Sprintf("  %s  %*s", paths[i]+termtext.Padding(paths[i], termtext.Widest(paths)), len(termtext.Number(shown[0].Read)), termtext.Number(f.Read))
		if len(f.Layouts) > 0 {
			text += "  " + p.Paint(termtext.Cyan, formatName(f.Layouts[0]))
		}
		if f.Embedded {
			text += ", inside text"
		}
		if f.Unreadable.Count > 0 && !f.Embedded {
			text += ", " + p.Paint(termtext.Red, termtext.Number(f.Unreadable.Count)+" unreadable")
		}
		p.line(text)
	}
	if more := len(fields) - len(shown); more > 0 {
		p.line("  and " + termtext.Count(more, "more field"))
	}
}

func (p *printer) omissions(r *Report) {
	if r.Truncated {
		p.line(p.Paint(termtext.Yellow, fmt.Sprintf(
			"Some fields were not examined: the limits are %s fields, %d levels and %d bytes a key.", termtext.Number(maxFields), maxDepth, maxKeyBytes)))
	}
	p.problems("broken", r.Broken, termtext.Count(r.Broken.Count, "record")+" that could not be read as events")
}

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
