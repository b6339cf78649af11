package value

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/private"
)

// site is a place in a script that makes the same function, class, pattern or table whenever it
// runs. Its values are kept, and each is handed out once in an event, so the script cannot
// tell them from new ones unless it has changed one. A write therefore retires the site for good.
type site struct {
	values  []goja.Value
	inputs  []goja.Value // the variables that the values were made from
	objects []*goja.Object
	used    int // by the event of this serial
	serial  uint64
	retired bool
}

// sites is empty in a script whose values may outlive their event.
type sites struct {
	byNumber []*site
	keepers  map[*goja.Object]*site // of each object within a kept value
	moved    []*goja.Object         // kept regular expressions whose lastIndex may have changed
	serial   uint64
	making   *site // between Reuse and Keep
}

// siteValues bounds the values that a site in a loop keeps.
const siteValues = 64

func (h *Heap) rewindSites() {
	h.serial++
	h.making = nil
	for _, expression := range h.moved {
		if state, _ := private.RegExpOf(expression); h.keepers[expression] != nil {
			*state.LastIndex() = h.Int(0)
		}
	}
	h.moved = h.moved[:0]
}

func (h *Heap) noteMoved(expression *goja.Object) {
	if h.keepers[expression] != nil && !slices.Contains(h.moved, expression) {
		h.moved = append(h.moved, expression)
	}
}

// keptBySite lets a script call reuse by reading an item.
type keptBySite struct{ heap *Heap }

func (k keptBySite) Get(number int) goja.Value { return k.heap.reuse(number, nil) }
func (keptBySite) Len() int                    { return 0 }
func (keptBySite) Set(int, goja.Value) bool    { return false }
func (keptBySite) SetLen(int) bool             { return false }

// reuse takes the number of a site and its inputs. If it returns nil, the script makes the value and passes it to keep.
func (h *Heap) reuse(number int, inputs []goja.Value) goja.Value {
	for number >= len(h.byNumber) {
		h.byNumber = append(h.byNumber, new(site))
	}
	s := h.byNumber[number]
	if s.retired || !h.pristine || h.RunsUnseenCode {
		return nil
	}
	if s.serial != h.serial {
		s.serial, s.used = h.serial, 0
	}
	if len(s.values) == 0 {
		s.inputs = slices.Clone(inputs)
	}
	for i, input := range inputs {
		if o, ok := input.(*goja.Object); ok && h.keepers[o] == nil || !input.SameAs(s.inputs[i]) {
			h.retire(s)
			return nil
		}
	}
	if s.used < len(s.values) {
		s.used++
		return s.values[s.used-1]
	}
	if s.used < siteValues {
		h.making = s
		h.recycle(false)
	}
	return nil
}

func (h *Heap) keep(call goja.FunctionCall) goja.Value {
	if s := h.making; s != nil {
		h.making = nil
		h.watch(s, call.Arguments[0])
		h.recycle(true)
		s.values, s.used = append(s.values, call.Arguments[0]), s.used+1
	}
	return call.Arguments[0]
}

// watch has a write to anything within v retire the site.
func (h *Heap) watch(s *site, v goja.Value) {
	o, _ := v.(*goja.Object)
	if o == nil || h.keepers[o] != nil || h.frozen[o] {
		return
	}
	if h.keepers == nil {
		h.keepers = map[*goja.Object]*site{}
	}
	h.keepers[o], s.objects = s, append(s.objects, o)
	for _, inner := range h.contents(o) {
		h.watch(s, inner)
	}
	if light := lightObject(o); light != nil {
		light.site = s
	} else if list := lightArray(o); list != nil {
		list.site = s
	}
}

// contents lists what a value that a site has just made holds.
func (h *Heap) contents(o *goja.Object) (held []goja.Value) {
	if light := lightObject(o); light != nil {
		for _, s := range light.slots {
			held = append(held, s.value)
		}
		return held
	}
	switch o.ClassName() {
	case "Array":
		for i := range lengthOf(o) {
			held = append(held, o.GetIdx(int64(i)))
		}
	case "Function":
		o.Get("prototype") // which goja makes on demand
	}
	if entries, _ := private.Entries(o); entries != nil {
		for key, v := range entries {
			held = append(held, key, v)
		}
	}
	for property := range private.Properties(o) {
		for _, inner := range property.Objects() {
			held = append(held, inner)
		}
	}
	return held
}

func (h *Heap) retire(s *site) {
	for _, o := range s.objects {
		delete(h.keepers, o)
	}
	*s = site{retired: true}
}
