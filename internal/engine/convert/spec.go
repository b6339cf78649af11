package convert

import (
	"cmp"
	"strings"
	"time"

	"github.com/restamp/restamp/internal/event"
)

// Spec is a conversion as flags or a Go program give it. Package pipeline documents its fields, and converts to this type.
type Spec struct {
	Field, Into      string
	From, To         string
	FromZone, ToZone *time.Location
}

// New returns the conversion that a Spec describes.
func New(spec Spec) (*Conversion, error) {
	from, fromErr := nameOrPattern(cmp.Or(spec.From, Auto), Auto)
	to, toErr := nameOrPattern(cmp.Or(spec.To, "rfc3339_nano"))
	c := &Conversion{
		Moves: []Move{{Source: ColumnPath(spec.Field), Target: ColumnPath(cmp.Or(spec.Into, spec.Field, DefaultInto))}},
		From:  from, FromZone: spec.FromZone,
		To: to, ToZone: cmp.Or(spec.ToZone, time.UTC),
		Required: true, OfEvent: spec.Field == "",
	}
	return c, cmp.Or(fromErr, toErr, from.CheckReading(), to.CheckWriting(c.ToZone))
}

func nameOrPattern(format string, extra ...string) (Format, error) {
	if strings.Contains(format, "%") {
		return Pattern(format)
	}
	return Named(format, extra...)
}

// ColumnPath reads a path, or else takes the text for the title of a column, such as "Time [UTC]".
func ColumnPath(text string) event.Path {
	path, err := event.ParsePath(text)
	if err != nil {
		path, _ = event.ParsePath(event.QuoteKey(text))
	}
	return path
}
