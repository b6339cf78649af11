package value

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/private"
)

// array is a light array. It has no holes, and no named properties but those of a match.
type array struct {
	heap *Heap
	self *goja.Object
	json event.Value // Missing for a new array
	// These four are as in object.
	verbatim, ordinary, written bool
	site                        *site

	pending bool // json has not been decoded
	count   int  // of the items of a long array that is pending; 0 if they have not been counted
	items   []origin
	values  []goja.Value
	match   matchDetails // of one that a pattern made
	// arguments is room for those of the callback that is filling the array.
	arguments [3]goja.Value
}

// lightArray returns the array behind v, or nil if v is anything else.
func lightArray(v goja.Value) *array {
	if self, ok := v.(*goja.Object); ok {
		a, _ := private.DynamicArray(self).(*array)
		return a
	}
	return nil
}

// newArray returns an empty array, to be filled through values and then passed to finish.
func (h *Heap) newArray(prototype *goja.Object) *array {
	a := h.arrays.reuse()
	if a == nil {
		a = &array{heap: h}
		h.arrays.keep(a)
	}
	if a.self == nil || a.ordinary {
		a.self, a.ordinary = h.VM.NewDynamicArray(a), false
	}
	if private.DynamicPrototype(a.self) != prototype {
		Must(a.self.SetPrototype(prototype))
	}
	if cap(a.values) > keptItems {
		a.values, a.items = nil, nil
	}
	a.json, a.verbatim, a.written, a.pending, a.count = event.Value{}, false, false, false, 0
	a.items, a.values = a.items[:0], a.values[:0]
	return a
}

// finish makes the array ordinary if a light one could be told apart.
func (a *array) finish() *goja.Object {
	if !a.heap.pristine || a.heap.RunsUnseenCode {
		a.becomeOrdinary()
	}
	return a.self
}

func (a *array) isMatch() bool { return a.self.Prototype() != a.heap.arrayPrototype }

// Array returns a new array with a copy of the values.
func (h *Heap) Array(values ...goja.Value) *goja.Object {
	a := h.newArray(h.arrayPrototype)
	a.values = append(a.values, values...)
	return a.finish()
}

func (h *Heap) decodeArray(json event.Value, verbatim bool) *array {
	a := h.newArray(h.arrayPrototype)
	a.json, a.verbatim, a.pending = json, verbatim, true
	a.finish()
	return a
}

func (a *array) decode() {
	h, long := a.heap, a.json.Size() > longJSON
	a.items, a.values = a.items[:0], a.values[:0]
	if long {
		h.reserve(a.Len() * bytesPerItem)
		a.items, a.values = slices.Grow(a.items, a.count), slices.Grow(a.values, a.count)
	}
	for json := range h.outline.Items(a.json) {
		if kind := json.Kind(); long && (kind == event.Map || kind == event.Array) {
			h.reserve(bytesPerContainer)
		}
		a.items = append(a.items, origin{})
		item := &a.items[len(a.items)-1]
		h.decode(item, json, a.verbatim)
		a.values = append(a.values, item.value)
	}
	a.pending = false
}

// all returns the values, decoded.
func (a *array) all() []goja.Value {
	if a.pending {
		a.decode()
	}
	return a.values
}

// edit is all, for a caller that is about to change the values.
func (a *array) edit() []goja.Value {
	a.written = true
	if a.site != nil {
		a.heap.retire(a.site)
	}
	return a.all()
}

// Len only counts a long array, since a script may want no more of it.
//
// Like the three methods below, it serves an array that has become ordinary too, since goja may be in the middle of a loop.
func (a *array) Len() int {
	switch {
	case a.ordinary:
		return int(a.self.Get("length").ToInteger())
	case !a.pending || a.json.Size() <= longJSON:
		return len(a.all())
	case a.count == 0:
		for range a.heap.outline.Items(a.json) {
			a.count++
		}
	}
	return a.count
}

func (a *array) Get(i int) goja.Value {
	if values := a.all(); uint(i) < uint(len(values)) {
		return values[i]
	}
	if a.ordinary {
		return a.self.GetIdx(int64(i))
	}
	return nil
}

func (a *array) Set(i int, v goja.Value) bool {
	switch values := a.edit(); {
	case uint(i) < uint(len(values)):
		values[i] = cmp.Or(v, values[i]) // Object.defineProperty may give no value
	case i == len(values) && !a.ordinary:
		a.heap.CheckItems(float64(i + 1))
		a.values = append(a.values, orUndefined(v))
	default:
		a.becomeOrdinary()
		Must(a.self.Set(strconv.Itoa(i), v))
	}
	return true
}

func (a *array) SetLen(n int) bool {
	if values := a.edit(); uint(n) <= uint(len(values)) && !a.ordinary {
		a.values = values[:n]
	} else {
		a.becomeOrdinary()
		Must(a.self.Set("length", n))
	}
	return true
}

// changed reports whether the array may differ from its JSON.
func (a *array) changed() bool {
	if a.pending {
		return false
	}
	if a.written || a.json.Kind() == event.Missing || a.Len() != len(a.items) {
		return true
	}
	for i := range a.items {
		if !a.items[i].holds(a.Get(i)) {
			return true
		}
	}
	return false
}

// plainItems returns the items of an array, light or ordinary, that has nothing else: no holes,
// getters or prototype of its own. They are good until the array changes.
func (h *Heap) plainItems(v goja.Value) ([]goja.Value, bool) {
	if a := lightArray(v); a != nil {
		return a.all(), true
	}
	if o, ok := v.(*goja.Object); ok {
		if items, ok := private.Items(o); ok && o.Prototype() == h.arrayPrototype {
			return items, true
		}
	}
	return nil, false
}

// lengthOf is the length of an array, or of a proxy for one.
func lengthOf(list *goja.Object) int {
	if a := lightArray(list); a != nil {
		return a.Len()
	}
	return int(max(orUndefined(list.Get("length")).ToInteger(), 0))
}
