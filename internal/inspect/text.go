package inspect

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/diag/termtext"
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
		p.line("The event's time is " + p.places(r.TimeSources) + ". " + eventCount(r) +
			", with timestamps in " + termtext.Count(max(len(r.Fields), 1), "field") + ".")
	case len(r.Fields) == 0:
		p.line("No timestamps found in " + eventCount(r) + ".")
	default:
		p.line("No field says when the event happened; --time-field names one. " + eventCount(r) +
			", with timestamps in " + termtext.Count(len(r.Fields), "field") + ".")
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
		padding := termtext.Padding(paths[i], termtext.Widest(paths))
		text := fmt.Sprintf("  %s%s  %*s", paths[i], padding, len(termtext.Number(shown[0].Read)), termtext.Number(f.Read))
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
