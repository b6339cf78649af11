// Package value is what a goja runtime holds for restamp: events and other JSON, and the
// built-ins that are replaced for speed, safety or Node's results.
//
// A light object or array is a dynamic one of goja's, whose content is held in Go. It is decoded a
// field at a time, written back as it was spelt, and recycled for the next event. When a script asks
// of one what only an ordinary object can do, it becomes ordinary in place; see [Heap.Writable].
//
// The types build on each other: [Realm], [Texts], [Heap], [Codec]. Their methods throw JavaScript
// errors by panicking, as goja's own do, so they are called from a script or inside Runtime.Try.
package value

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
)

// Features say what a script may do that its values must allow for.
type Features struct {
	// Retains is set if values may outlive their event. Otherwise they are recycled.
	Retains bool
	// RunsUnseenCode is set if the script compiles code as it runs, whose writes have no guards.
	RunsUnseenCode bool
}

// Codec moves events and other JSON into and out of one runtime.
type Codec struct {
	Heap

	root      *object
	encoded   []byte // backs the JSON that this event's results point into
	encoder   encoder
	spareOpen []*goja.Object // for the next encoder of an event
}

// New returns a Codec for vm, and replaces the built-ins that need to know of light values.
// It must be called after [private.Check] has succeeded.
func New(vm *goja.Runtime, limits Limits, features Features, deadline Deadline) *Codec {
	c := new(Codec)
	c.Realm = newRealm(vm, limits)
	c.boxes = newBoxes(vm, features.Retains)
	c.Features = features
	c.encoder.Codec = c
	c.patterns = newPatterns(&c.Heap, deadline)
	c.installJSON()
	c.installReflection()
	c.installGuards()
	c.installShortcuts()
	return c
}

// Open begins an event, and returns it as a JavaScript object. Whatever came from the
// event before is no longer valid.
func (c *Codec) Open(ev *event.Object) *goja.Object {
	if cap(c.encoded) > keptBytes {
		c.encoded = nil
	}
	c.encoded = c.encoded[:0]
	c.beginEvent()
	if c.Retains {
		ev = ev.Clone()
	}
	c.root = c.newObject(true)
	c.root.fields = ev
	return c.root.self
}

// errNotEvent reports a value that was given as an event and is not an object.
var errNotEvent = errors.New("an event must be an object")

// Commit writes result, which is what Open returned or a replacement for it, into the
// event that Open was given. The event is good until the next Open.
func (c *Codec) Commit(result goja.Value, ev *event.Object) error {
	root := c.root
	same := result == goja.Value(root.self)
	switch record := lightObject(result); {
	case same && !c.Retains && !root.ordinary:
		c.encoder.commit(root)
	case !same && c.canAdopt(record):
		c.encoder.commit(record)
		ev.CopyFrom(record.fields)
	case !same || root.changed():
		text, err := c.Event(result)
		if err != nil {
			return err
		}
		ev.Load(text)
	}
	return nil
}

// canAdopt reports whether the fields of o, which replaces the event, can become the event's without being
// written as JSON and read again. That is so for what a parser has made for this event.
func (c *Codec) canAdopt(o *object) bool {
	return o != nil && o.verbatim && !o.parsed && o.site == nil && !c.Retains && !c.unusualSpelling && !c.encoder.mayHaveToJSON(o.self)
}

// Event returns the JSON of v as it is now. The text is good until the next Open.
func (c *Codec) Event(v goja.Value) (string, error) {
	// A toJSON method or getter may call emit, so the buffer is taken while it is written to.
	buffer, start := c.encoded, len(c.encoded)
	e := encoder{Codec: c, open: c.spareOpen}
	c.encoded, c.spareOpen = nil, nil
	c.encoded = e.value(buffer, v, &origin{value: c.root.self, object: c.root}, member{})
	c.spareOpen = e.open
	clear(e.open[:cap(e.open)])
	if text := event.View(c.encoded[start:]); text != "" && text[0] == '{' {
		return text, nil
	}
	return "", errNotEvent
}

// Forget is Close for an event that may have taken much memory, all of which it lets go of.
func (c *Codec) Forget() {
	c.large = true
	c.Close()
	c.root, c.weakKeys = &object{}, nil
	c.patterns.loaded, c.patterns.arguments = nil, nil
}
