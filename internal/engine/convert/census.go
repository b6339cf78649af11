package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/event"
)

// census collects the names of fields until events have had all those that are wanted.
type census struct {
	closed atomic.Bool // there is nothing more to learn, or to say

	mu     sync.Mutex
	found  []bool // for each move
	events int
	names  []string
}

const (
	censusEvents = 1000
	censusNames  = 50
)

func (c *census) count(ev *event.Object, moves int, has func(move int) bool) {
	if c.closed.Load() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.found == nil {
		c.found = make([]bool, moves)
	}
	for i := range moves {
		c.found[i] = c.found[i] || has(i)
	}
	c.events++
	if !slices.Contains(c.found, false) {
		c.closed.Store(true)
	} else if c.events <= censusEvents {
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

// MissingFields returns an error for each field that no event has had, if any have been run. It lists the
// fields that they did have. Unless the conversion is Required, those are only notices, and are returned once.
func (c *Conversion) MissingFields() (missing []error) {
	c.census.mu.Lock()
	defer c.census.mu.Unlock()
	if c.census.closed.Load() {
		return nil
	}
	for i, found := range c.census.found {
		if !found && c.OfEvent {
			missing = append(missing, diag.Errorf("no event has a time that could be found; name its field with {TimeField}; %s", c.census.seen()))
		} else if !found {
			missing = append(missing, c.census.absence(c.Moves[i].Source))
		}
	}
	if missing != nil && !c.Required {
		c.census.closed.Store(true)
	}
	return missing
}

func (c *census) absence(path event.Path) error {
	field, isKey := path.Key()
	if !isKey {
		field = path.String()
	}
	message := fmt.Sprintf("no event has the field %q", field)
	if nearest, near := diag.Nearest(field, c.names); near {
		message += fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return fmt.Errorf("%s; %s", message, c.seen())
}

func (c *census) seen() string {
	return "the fields seen were: " + cmp.Or(strings.Join(slices.Sorted(slices.Values(c.names)), ", "), "none")
}
