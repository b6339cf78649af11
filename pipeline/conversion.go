package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/notice"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/termtext"
	"github.com/restamp/restamp/timelib"
)

// conversion is the one converter behind every step that is not a script.
type conversion struct {
	moves            []move
	from, to         timeFormat
	fromZone, toZone *time.Location
	notices          *notice.Board

	// applies, if set, picks the events to convert.
	applies func(*event.Object) bool
	// labelKey, if set, is given label when the conversion succeeds.
	labelKey, label string
	// census, if set, is told whether events have the field.
	census *census
}

// move is one field to convert.
type move struct{ source, target event.Path }

// conversionState backs the converted values until the step sees its next event.
type conversionState struct {
	text   []byte
	values []event.Value
}

// ValueError reports a value that a conversion could not read or write.
type ValueError struct {
	Field string
	Value string // as JSON, cut short if it is long
	Err   error
}

func (e *ValueError) Error() string {
	return fmt.Sprintf("%s: cannot convert %s: %v", e.Field, e.Value, e.Err)
}

// Unwrap returns e.Err.
func (e *ValueError) Unwrap() error { return e.Err }

func newValueError(field event.Path, v event.Value, err error) *ValueError {
	const shown = 60 // characters
	e := &ValueError{Field: field.String(), Err: err}
	switch v.Kind() { // the content of a container is not the value that was asked for, and may be secret
	case event.Map:
		e.Value = "an object"
	case event.Array:
		e.Value = "an array"
	default:
		e.Value = strings.Clone(termtext.Shorten(string(v.Append(nil)), shown))
	}
	return e
}

// apply converts all the fields or, if one cannot be read, none.
func (c *conversion) apply(ev *event.Object, state *conversionState, defaults *timelib.Defaults, out stream.Results) {
	if c.applies != nil && !c.applies(ev) {
		return
	}
	defaults.Zone = c.fromZone
	state.text, state.values = state.text[:0], state.values[:0]
	failed := false
	for _, m := range c.moves {
		v := m.source.Get(ev)
		if c.census != nil {
			c.census.count(ev, v.Kind() != event.Missing)
		}
		converted, err := c.convert(v, state, defaults)
		if err != nil {
			out.Unconverted(newValueError(m.source, v, err))
			failed = true
		}
		state.values = append(state.values, converted)
	}
	for i, m := range c.moves {
		if failed || state.values[i].Kind() == event.Missing {
			continue
		}
		if err := m.target.Set(ev, state.values[i]); err != nil {
			out.Unconverted(newValueError(m.source, m.source.Get(ev), err))
		} else if c.labelKey != "" {
			ev.Set(c.labelKey, event.Text(c.label))
		}
	}
}

var errYearRange = errors.New("its year is outside 0–9999; is it an epoch in another unit?")

func hasFourDigitYear(t time.Time) bool {
	const usual = 1 << 35 // seconds from 1970, within which the calendar need not be consulted
	return -usual < t.Unix() && t.Unix() < usual || 0 <= t.Year() && t.Year() <= 9999
}

// convert returns a Missing value for one that is to be skipped.
func (c *conversion) convert(v event.Value, state *conversionState, defaults *timelib.Defaults) (event.Value, error) {
	switch kind := v.Kind(); {
	case kind == event.Missing, kind == event.Null, v == event.Text(""): // the last is a table's empty cell
		return event.Value{}, nil
	case kind != event.String && kind != event.Number:
		return event.Value{}, timelib.ErrNoMatch
	}
	t, err := c.from.parse(v.Text(), defaults, c.notices)
	if err != nil {
		return event.Value{}, c.explain(err)
	}
	if t = t.In(c.toZone); !c.to.number && !hasFourDigitYear(t) {
		return event.Value{}, errYearRange
	}
	start := len(state.text)
	state.text = c.to.write(state.text, t)
	if c.to.number {
		return event.JSON(event.View(state.text[start:])), nil
	}
	return event.Text(event.View(state.text[start:])), nil
}

func (c *conversion) explain(err error) error {
	switch {
	case errors.Is(err, timelib.ErrDateOrder):
		return fmt.Errorf("%w; set --date-order, or give the format", err)
	case errors.Is(err, timelib.ErrAmbiguousZone):
		return fmt.Errorf("%w; give the zone that it is from", err)
	case errors.Is(err, timelib.ErrNoMatch) && c.from.read != nil:
		return fmt.Errorf("%w in the format %s", err, c.from.name)
	}
	return err
}

// addedFields returns the top-level fields that conversions write to and no later script can remove.
func (p *Pipeline) addedFields() (names []string) {
	for _, s := range p.steps {
		c := s.conversion
		if c == nil {
			names = nil
			continue
		}
		for _, m := range c.moves {
			if key, ok := m.target.Key(); ok && m.target.String() != m.source.String() {
				names = append(names, key)
			}
		}
		if c.labelKey != "" {
			names = append(names, c.labelKey)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "__") }) // those may be only for the path
}
