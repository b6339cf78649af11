package jsvalue

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
)

// object is a JSON object that a script sees as a plain one.
type object struct {
	codec  *Codec
	self   *goja.Object
	fields *event.Object // the event itself, or own
	own    event.Object
	// verbatim is set for the event and the objects in it, which keep their spelling.
	// An object from JSON.parse is a new value.
	verbatim bool

	slots  []slot  // the fields that the script has touched
	slotAt []int32 // by position in fields: 1 + the index in slots, or 0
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
	items  []origin
}

var objectType = reflect.TypeFor[*object]()

func (c *Codec) newObject(verbatim bool) *object {
	if c.used < len(c.objects) {
		o := c.objects[c.used]
		if c.used++; o.self.Prototype() != c.objectPrototype {
			Must(o.self.SetPrototype(c.objectPrototype))
		}
		if cap(o.slotAt) > keptItems {
			o.slots, o.slotAt = nil, nil
		}
		o.fields, o.verbatim, o.slots, o.slotAt = &o.own, verbatim, o.slots[:0], o.slotAt[:0]
		return o
	}
	o := &object{codec: c, verbatim: verbatim}
	o.self, o.fields = c.VM.NewDynamicObject(o), &o.own
	if !c.retains && c.used < keptObjects {
		c.objects = append(c.objects, o)
		c.used++
	}
	return o
}

// lazyObject returns the object behind v, or nil if v is an ordinary one.
func lazyObject(v *goja.Object) *object {
	if v.ExportType() != objectType {
		return nil
	}
	return v.Export().(*object)
}

func (o *object) find(key string) int {
	i := o.fields.Find(key)
	if i >= 0 || !strings.Contains(key, replacement) {
		return i
	}
	// goja turns each stray byte of a key into U+FFFD on its way to the script and back.
	for i := range o.fields.Positions() {
		if stored := o.fields.KeyAt(i); !utf8.ValidString(stored) && string([]rune(stored)) == key && o.fields.Counts(i) {
			return i
		}
	}
	return -1
}

// touched returns the slot for a position, or nil.
func (o *object) touched(position int) *slot {
	if uint(position) < uint(len(o.slotAt)) && o.slotAt[position] != 0 {
		return &o.slots[o.slotAt[position]-1]
	}
	return nil
}

func (o *object) touch(position int) *slot {
	if s := o.touched(position); s != nil {
		return s
	}
	if missing := position + 1 - len(o.slotAt); missing > 0 {
		o.slotAt = append(o.slotAt, make([]int32, missing)...)
	}
	o.slots = append(o.slots, slot{position: position})
	o.slotAt[position] = int32(len(o.slots))
	return &o.slots[len(o.slots)-1]
}

func (o *object) valueAt(position int) goja.Value {
	s := o.touch(position)
	if s.value == nil {
		o.codec.decode(&s.read, o.fields.At(position), o.verbatim)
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
	position := o.find(key)
	if position < 0 {
		position = o.fields.Add(key, event.JSON("null"))
	} else if v == nil { // Object.defineProperty with no value
		return true
	}
	o.fields.RemoveTwins(position)
	o.touch(position).value = cmp.Or(v, goja.Undefined())
	return true
}

func (o *object) Delete(key string) bool {
	if position := o.find(key); position >= 0 {
		o.fields.DeleteAt(position)
		if s := o.touched(position); s != nil {
			s.value = nil
		}
	}
	return true
}

func (o *object) Keys() []string {
	var room [32]int
	positions := o.order(room[:0])
	keys := make([]string, len(positions))
	size := 0
	for _, position := range positions {
		size += len(o.fields.KeyAt(position))
	}
	var copied strings.Builder // the keys must not point into the event's buffer
	copied.Grow(size)
	for i, position := range positions {
		start := copied.Len()
		copied.WriteString(o.fields.KeyAt(position))
		keys[i] = copied.String()[start:]
	}
	return keys
}

// order appends the positions of the keys as JavaScript lists them: array indexes first.
func (o *object) order(positions []int) []int {
	numeric := false
	for position := range o.fields.Positions() {
		if o.fields.Counts(position) {
			positions = append(positions, position)
			numeric = numeric || keyRank(o.fields.KeyAt(position)) != notIndex
		}
	}
	if numeric {
		slices.SortStableFunc(positions, func(a, b int) int {
			return cmp.Compare(keyRank(o.fields.KeyAt(a)), keyRank(o.fields.KeyAt(b)))
		})
	}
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

// changed reports whether the object differs from its text.
func (o *object) changed() bool {
	if o.fields.Edited() {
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
	if read.value == nil || v == nil || !read.value.SameAs(v) {
		return false
	}
	if read.object != nil {
		return !read.object.changed()
	}
	array, ok := v.(*goja.Object)
	if !ok {
		return true
	}
	if length(array) != int64(len(read.items)) {
		return false
	}
	for i := range read.items {
		if !read.items[i].holds(array.GetIdx(int64(i))) {
			return false
		}
	}
	return true
}

func length(array *goja.Object) int64 { return array.Get("length").ToInteger() }
