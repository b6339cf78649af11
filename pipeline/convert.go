package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/suggest"
	"github.com/restamp/restamp/internal/termtext"
)

// Conversion describes a timestamp conversion without a pipeline file.
type Conversion struct {
	// Field is the path of the timestamp, and Into that of the result. The default is in place.
	Field, Into string
	// From and To are each one of [FormatNames] or a strftime pattern. The defaults are
	// "auto" and "rfc3339_nano".
	From, To string
	// FromZone is the zone of text that names none, and ToZone that of the result. The defaults are UTC.
	FromZone, ToZone *time.Location
}

// Convert returns a pipeline with a step for each conversion.
func Convert(options Options, conversions ...Conversion) (*Pipeline, error) {
	return build(options, func(p *Pipeline) error {
		for _, spec := range conversions {
			from, fromErr := nameOrPattern(cmp.Or(spec.From, autoName), autoName)
			to, toErr := nameOrPattern(cmp.Or(spec.To, "rfc3339_nano"))
			if spec.Field == "" {
				return errors.New("a conversion needs a field")
			}
			if err := cmp.Or(fromErr, toErr); err != nil {
				return err
			}
			p.steps = append(p.steps, step{conversion: &conversion{
				moves: []move{{source: columnPath(spec.Field), target: columnPath(cmp.Or(spec.Into, spec.Field))}},
				from:  from, fromZone: cmp.Or(spec.FromZone, time.UTC),
				to: to, toZone: cmp.Or(spec.ToZone, time.UTC),
				notices: p.notices,
				census:  &census{field: spec.Field},
			}})
		}
		return nil
	})
}

func nameOrPattern(format string, extra ...string) (timeFormat, error) {
	if strings.Contains(format, "%") {
		return patternFormat(format)
	}
	return namedFormat(format, extra...)
}

// columnPath reads a path, or else takes the text for the title of a column, such as "Time [UTC]".
func columnPath(text string) event.Path {
	path, err := event.ParsePath(text)
	if err != nil {
		path, _ = event.ParsePath(event.QuoteKey(text))
	}
	return path
}

// MissingField returns an error, for a pipeline made by [Convert], if events have been
// run and none had the field of some conversion. The error lists the fields that they did have.
func (p *Pipeline) MissingField() error {
	var missing []error
	for _, s := range p.steps {
		if s.conversion != nil && s.conversion.census != nil {
			missing = append(missing, s.conversion.census.verdict())
		}
	}
	return errors.Join(missing...)
}

// census collects the names of fields until an event has the one that is wanted.
type census struct {
	field string
	found atomic.Bool

	mu     sync.Mutex
	events int
	names  []string
}

const (
	censusEvents = 1000
	censusNames  = 50
)

func (c *census) count(ev *event.Object, has bool) {
	if c.found.Load() {
		return
	}
	if has {
		c.found.Store(true)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.events++; c.events <= censusEvents {
		c.collect(ev, "", 3)
	}
}

func (c *census) collect(o *event.Object, prefix string, levels int) {
	for key, v := range o.All() {
		name := prefix + termtext.Shorten(key, 80)
		if v.Kind() == event.Map && levels > 1 {
			var nested event.Object
			nested.Open(v)
			c.collect(&nested, name+".", levels-1)
		} else if len(c.names) < censusNames && !slices.Contains(c.names, name) {
			c.names = append(c.names, strings.Clone(name))
		}
	}
}

func (c *census) verdict() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.found.Load() || c.events == 0 {
		return nil
	}
	message := fmt.Sprintf("no event has the field %q", c.field)
	if nearest, near := suggest.Nearest(c.field, c.names); near {
		message += fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return fmt.Errorf("%s; the fields seen were: %s", message, cmp.Or(strings.Join(slices.Sorted(slices.Values(c.names)), ", "), "none"))
}
