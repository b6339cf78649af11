package value

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/private"
)

// object is a light object.
type object struct {
	heap   *Heap
	self   *goja.Object
	fields *event.Object // the event itself, or own
	own    event.Object
	// verbatim is set for the event and the objects in it, which keep their spelling.
	// An object from JSON.parse is a new value.
	verbatim bool
	// ordinary is set once self no longer is this object, which then only remembers the spelling; see catchUp.
	ordinary bool
	parsed   bool  // it has text of its own
	written  bool  // even to no effect, which is enough to remove the repeats of the keys above it
	site     *site // that keeps it, or nil

	slots     []slot  // the fields that the script has touched
	slotAt    []int32 // by position in fields: 1 + the index in slots, or 0
	positions []int32 // see order

	lastKey      string
	lastPosition int
	listed       int // how many of the first positions are known to hold no repeated key
}

type slot struct {
	position int
	value    goja.Value // nil once deleted
	read     origin
	covered  bool // set before writing: value is to be encoded
}

// origin is a value as it was first read. What still equals it is written as its JSON was.
type origin struct {
	json   event.Value
	value  goja.Value // nil if the script never read it
	object *object
	array  *array
}

func (h *Heap) newObject(verbatim bool) *object {
	o := h.objects.reuse()
	if o == nil {
		o = &object{heap: h}
		h.objects.keep(o)
	}
	if o.self == nil || o.ordinary {
		o.self, o.ordinary = h.VM.NewDynamicObject(o), false
	}
	if private.DynamicPrototype(o.self) != h.objectPrototype {
		Must(o.self.SetPrototype(h.objectPrototype))
	}
	if cap(o.slotAt) > keptItems {
		o.slots, o.slotAt, o.positions = nil, nil, nil
	}
	for i := range o.slots {
		o.slotAt[o.slots[i].position] = 0
	}
	o.own.Reset()
	o.lastKey, o.listed, o.written, o.parsed = "", 0, false, false
	o.fields, o.verbatim, o.slots = &o.own, verbatim, o.slots[:0]
	return o
}

// lightObject returns the object behind v, or nil if v is anything else.
func lightObject(v goja.Value) *object {
	if self, ok := v.(*goja.Object); ok {
		o, _ := private.DynamicObject(self).(*object)
		return o
	}
	return nil
}

// find remembers its last answer, since goja asks Has before each Set, and scripts read a field and then write it.
func (o *object) find(key string) int {
	switch next := o.lastPosition + 1; {
	case key == o.lastKey && key != "":
	case next < o.listed && key != "" && o.fields.KeyAt(next) == key: // a loop asks for them in order
		o.lastKey, o.lastPosition = key, next
	default:
		o.lastKey, o.lastPosition = key, o.fields.Find(o.heap.storedKey(key))
	}
	return o.lastPosition
}

// touched returns the slot for a position, or nil.
func (o *object) touched(position int) *slot {
	if uint(position) < uint(len(o.slotAt)) && o.slotAt[position] != 0 {
		return &o.slots[o.slotAt[position]-1]
	}
	return nil
}

// spareSlots saves growing slotAt for each of the next few fields.
const spareSlots = 16

func (o *object) touch(position int) *slot {
	if s := o.touched(position); s != nil {
		return s
	}
	if missing := position + 1 - len(o.slotAt); missing > 0 {
		o.slotAt = append(o.slotAt, make([]int32, missing+spareSlots)...)
	}
	n := len(o.slots)
	o.slots = slices.Grow(o.slots, 1)[:n+1]
	o.slotAt[position] = int32(n + 1)
	s := &o.slots[n]
	s.position, s.value, s.read.value, s.read.object, s.read.array = position, nil, nil, nil, nil
	return s
}

func (o *object) valueAt(position int) goja.Value {
	s := o.touch(position)
	if s.value == nil {
		o.heap.decode(&s.read, o.fields.At(position), o.verbatim)
		s.value = s.read.value
	}
	return s.value
}

func (o *object) Get(key string) goja.Value {
	if position := o.find(key); position >= 0 {
		return o.valueAt(position)
	}
	return nil
}

func (o *object) Has(key string) bool { return o.find(key) >= 0 }

func (o *object) Set(key string, v goja.Value) bool {
	if v != nil {
		o.set(key, v)
	} else if !o.Has(key) { // Object.defineProperty with no value
		o.set(key, goja.Undefined())
	}
	return true
}

func (o *object) noteWrite() {
	o.written = true
	if o.site != nil {
		o.heap.retire(o.site)
	}
}

func (o *object) set(key string, v goja.Value) *slot {
	o.noteWrite()
	position := o.find(key)
	if position < 0 {
		position = o.fields.Add(o.heap.storedKey(key), event.JSON("null"))
		o.lastPosition = position
	} else {
		o.fields.RemoveTwins(position)
	}
	s := o.touch(position)
	s.value = v
	return s
}

func (o *object) Delete(key string) bool {
	o.noteWrite()
	if position := o.find(key); position >= 0 {
		o.fields.DeleteAt(position)
		o.lastPosition = -1
		if s := o.touched(position); s != nil {
			s.value = nil
		}
	}
	return true
}

func (o *object) Keys() []string {
	positions := o.order()
	keys := make([]string, len(positions))
	for i, position := range positions {
		keys[i] = o.heap.shownKey(o.fields.KeyAt(int(position)))
	}
	return keys
}

func (o *object) keyAt(position int) goja.Value { return o.heap.keyValue(o.fields.KeyAt(position)) }

// order returns the positions of the keys as JavaScript lists them: array indexes first.
// The result is good until the next call.
func (o *object) order() []int32 {
	positions, numeric := o.positions[:0], false
	for position := range o.fields.Positions() {
		if o.fields.Counts(position) {
			positions = append(positions, int32(position))
			numeric = numeric || keyRank(o.fields.KeyAt(position)) != notIndex
		}
	}
	if numeric {
		slices.SortStableFunc(positions, func(a, b int32) int {
			return cmp.Compare(keyRank(o.fields.KeyAt(int(a))), keyRank(o.fields.KeyAt(int(b))))
		})
	}
	if len(positions) == o.fields.Positions() {
		o.lastKey, o.lastPosition, o.listed = "", -1, len(positions)
	}
	o.positions = positions
	return positions
}

const notIndex = 1<<32 - 1

func keyRank(key string) uint64 {
	if key == "" || key[0]-'0' > 9 || key[0] == '0' && key != "0" {
		return notIndex
	}
	if index, err := strconv.ParseUint(key, 10, 32); err == nil {
		return index
	}
	return notIndex
}

// changed reports whether the object may differ from its text.
func (o *object) changed() bool {
	if o.written || o.fields.Edited() {
		return true
	}
	for i := range o.slots {
		if s := &o.slots[i]; s.value != nil && !s.read.holds(s.value) {
			return true
		}
	}
	return false
}

// holds reports whether v is the value that was read, unchanged at every depth.
func (read *origin) holds(v goja.Value) bool {
	switch {
	case read.value == nil || v == nil || *private.WordsOf(&v) != *private.WordsOf(&read.value) && !read.value.SameAs(v):
		return false
	case read.object != nil:
		return !read.object.changed()
	case read.array != nil:
		return !read.array.changed()
	}
	return true
}
