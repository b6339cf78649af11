package inspect

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/series"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/timelib"
)

const (
	maxFields   = 2000
	maxDepth    = 16
	maxKeyBytes = 256
)

// A position is where a value was seen.
type position struct {
	file  string
	line  int
	input int   // the index of its source
	event int64 // rises through an input
}

func (p *position) compare(other *position) int {
	return cmp.Or(cmp.Compare(p.input, other.input), cmp.Compare(p.event, other.event))
}

// A survey is what one worker has seen. It is a stream.Transform that writes nothing.
type survey struct {
	*inspection
	worker     *engine.Worker
	looksAhead bool // it only has the fields' series read their values

	batches   map[batchKey]*batch
	outside   int // events, of the window
	root      node
	fields    []*field
	nodes     int
	truncated bool

	// These belong to the event in hand.
	at       position
	batch    *batch
	part     *series.Part
	defaults timelib.Defaults
	embedded bool // the last value that was read is inside other text

	reader        timelib.Reader         // wholeOrInside, bound once
	objects       [maxDepth]event.Object // reused, one for each level of nesting
	scratch, text []byte
}

func (in *inspection) newSurvey(ctx context.Context) (*survey, error) {
	worker, err := in.engine.Borrow(ctx)
	s := &survey{inspection: in, worker: worker, batches: map[batchKey]*batch{}}
	s.reader = s.wholeOrInside
	return s, err
}

// Apply implements stream.Transform.
func (s *survey) Apply(ctx context.Context, ev *event.Object, source *event.Source, part *series.Part, out stream.Results) error {
	s.worker.Begin(ctx, ev, source, part)
	if s.batch == nil || source.File != s.at.file {
		s.enter(source, out.(stream.Recorded).Record().Origin().Format)
	}
	s.part, s.at.line, s.at.event = part, source.Line, part.Ordinal()
	if s.worker.IsOutsideWindow() {
		s.outside++
		return nil
	}
	s.batch.add(s, s.worker.Time())
	if s.examinesFields() {
		s.visitObject(&s.root, ev)
	}
	return nil
}

func (in *inspection) examinesFields() bool { return !in.Folder || in.EveryField }

// A node is a place in the events. All the items of an array share one.
type node struct {
	path     path
	key      string // the last of the path
	children map[string]*node
	recent   []*node // the children by position, as in the last event
	items    *node
	field    *field // nil until a string or number is seen here
}

func (s *survey) visitObject(parent *node, object *event.Object) {
	for i := range object.Positions() {
		if !object.Counts(i) {
			continue
		}
		if child := s.child(parent, object.KeyAt(i), i); child != nil {
			s.visit(child, object.At(i))
		}
	}
}

func (s *survey) child(parent *node, key string, position int) *node {
	if position < len(parent.recent) && parent.recent[position].key == key {
		return parent.recent[position]
	}
	child := parent.children[key]
	if child == nil {
		child = s.newNode(parent, step{key: key})
		if child == nil {
			return nil
		}
		if parent.children == nil {
			parent.children = map[string]*node{}
		}
		parent.children[child.key] = child
	}
	if position < len(parent.recent) {
		parent.recent[position] = child
	} else if position == len(parent.recent) {
		parent.recent = append(parent.recent, child)
	}
	return child
}

func (s *survey) visit(n *node, value event.Value) {
	switch value.Kind() {
	case event.Map:
		object := &s.objects[len(n.path)-1]
		object.Open(value)
		s.visitObject(n, object)
	case event.Array:
		if n.items == nil {
			n.items = s.newNode(n, step{everyItem: true})
			if n.items == nil {
				return
			}
		}
		for item := range value.Items() {
			s.visit(n.items, item)
		}
	case event.String, event.Number:
		if n.field == nil {
			n.field = newField(n.path, s.at, len(s.fields))
			s.fields = append(s.fields, n.field)
		}
		n.field.add(s, value.TextIn(&s.text))
	}
}

// newNode returns nil at a limit, as when ids are used for keys.
func (s *survey) newNode(parent *node, last step) *node {
	if s.nodes == maxFields || len(parent.path) == maxDepth || len(last.key) > maxKeyBytes {
		s.truncated = true
		return nil
	}
	s.nodes++
	last.key = strings.Clone(last.key)
	return &node{path: parent.path.with(last), key: last.key}
}

// wholeOrInside reads text that is wholly a timestamp, or else finds one in it.
func (s *survey) wholeOrInside(text string, d *timelib.Defaults) (timelib.Match, error) {
	const longestWhole = 100 // bytes
	s.embedded = false
	if len(text) <= longestWhole {
		if m, err := timelib.Parse(text, d); err == nil || !errors.Is(err, timelib.ErrNoMatch) {
			return m, err
		}
	}
	s.embedded = true
	return timelib.Find(text, d)
}

// clockedDefaults spares the finder a look at the real clock for each number that might be an epoch.
func (s *survey) clockedDefaults() *timelib.Defaults {
	s.defaults = *s.worker.Defaults()
	s.defaults.Now = s.now
	return &s.defaults
}
