package timeline

import (
	"strings"
	"time"

	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream/input"
)

// textField carries an event's lines in the text format to the output.
const textField = "__text"

const (
	timeWidth = len("2006-01-02T15:04:05.000Z")
	gap       = "  "
	// Names that are wider than roomyName lose the folder that they share, and those still wider than widestName their start.
	roomyName, widestName = 24, 40
)

// colours are told apart on light and dark terminals alike. Red is left to mean an error.
var colours = []termtext.Style{"36", "33", "35", "32", "34", "38;5;208", "38;5;141", "38;5;37", "38;5;168", "38;5;106", "38;5;69", "38;5;137"}

// A textLayout puts the time, the file and the original text in columns.
type textLayout struct {
	painter termtext.Painter
	width   int               // of the column of names
	labels  map[string]string // each input's name, padded and painted
	indent  string            // up to the column of text
}

func newTextLayout(sources []input.Source, painter termtext.Painter) *textLayout {
	names := make([]string, len(sources))
	for i, s := range sources {
		names[i] = s.Name
	}
	if termtext.Widest(names) > roomyName {
		names = input.ShortNames(sources)
	}
	l := &textLayout{painter: painter, width: min(termtext.Widest(names), widestName), labels: map[string]string{}}
	l.indent = "\n" + strings.Repeat(" ", timeWidth+len(gap)+l.width+len(gap))
	for i, s := range sources {
		l.labels[s.Name] = l.label(names[i], i)
	}
	return l
}

func (l *textLayout) label(name string, colour int) string {
	name = termtext.CutStart(termtext.Flat(name), widestName)
	return l.painter.Paint(colours[colour%len(colours)], name) + termtext.Padding(name, l.width)
}

// labelOf also serves names that no input has, as in the events of an earlier merge.
func (l *textLayout) labelOf(name string) string {
	if label, known := l.labels[name]; known {
		return label
	}
	colour := 0
	for i := range len(name) {
		colour += int(name[i])
	}
	return l.label(name, colour)
}

// appendLine appends an event in the text format. Its later lines stand under its first.
func (s *stamper) appendLine(dst []byte, ev *event.Object, record *input.Record, at time.Time, hasTime bool) []byte {
	if hasTime {
		dst = s.clock.appendMillis(dst, at)
	} else {
		dst = append(dst, s.text.indent[1:1+timeWidth]...)
	}
	name := s.file
	if earlier := ev.Get(fileField); earlier.Kind() == event.String {
		name = earlier.Text()
	}
	dst = append(append(append(dst, gap...), s.text.labelOf(name)...), gap...)
	between := ""
	for line := range strings.SplitSeq(s.original(ev, record), "\n") {
		dst, between = append(append(dst, between...), termtext.Safe(strings.TrimSuffix(line, "\r"))...), s.text.indent
	}
	return dst
}

// original returns the row or the lines that an event was read from, or else its JSON on one line.
func (s *stamper) original(ev *event.Object, record *input.Record) string {
	if record.Origin().Table != nil {
		return record.Text
	}
	others := 0
	for key := range ev.All() {
		if key != input.RawField && key != timeField && key != fileField {
			others++
		}
	}
	if raw := ev.Get(input.RawField); raw.Kind() == event.String && (others == 0 || record.Origin().Format == input.CRI) {
		return raw.Text()
	}
	s.stamped = ev.Append(s.stamped[:0])
	return event.View(s.stamped)
}
