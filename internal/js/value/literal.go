package value

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/private"
)

// arraySoFar takes an array or null, and items to add.
func (h *Heap) arraySoFar(args Args) *array {
	list := lightArray(args[0])
	if list == nil {
		list = h.newArray(h.arrayPrototype)
		list.values = append(list.values, heldItems(args[0])...)
	}
	list.values = append(list.values, args[1:]...)
	return list
}

func (h *Heap) arraySpread(call goja.FunctionCall) goja.Value {
	last := len(call.Arguments) - 1
	list := h.arraySoFar(call.Arguments[:last])
	h.appendAll(list, call.Arguments[last])
	return list.finish()
}

// appendAll adds what an iterable gives to an array that the script does not have yet.
func (h *Heap) appendAll(list *array, source goja.Value) {
	h.CheckItems(float64(len(list.values)) + sizeOf(source))
	add := func(item goja.Value) {
		h.CheckItems(float64(len(list.values) + 1))
		list.values = append(list.values, orUndefined(item))
	}
	if items, ok := h.plainItems(source); ok && h.pristine {
		list.values = append(list.values, items...)
	} else if k := cursorOf(h.iterate(source)); k != nil {
		k.each(add)
	} else if !h.eachEntry(source, add) {
		h.VM.ForOf(source, func(item goja.Value) bool {
			add(item)
			return true
		})
	}
}

// eachEntry visits what a plain Set or Map gives, with light arrays for its pairs. It reports false for any other value.
func (h *Heap) eachEntry(source goja.Value, visit func(goja.Value)) bool {
	o, ok := source.(*goja.Object)
	if !ok || !h.pristine {
		return false
	}
	entries, isMap := private.Entries(o)
	builtIn := h.setPrototype
	if isMap {
		builtIn = h.mapPrototype
	}
	if entries == nil || !private.IsBare(o) || o.Prototype() != builtIn {
		return false
	}
	for key, v := range entries {
		if isMap {
			key = h.Array(key, v)
		}
		visit(key)
	}
	return true
}

func (h *Heap) objectLiteral(call goja.FunctionCall) goja.Value {
	self, begun := call.Arguments[0].(*goja.Object)
	if !begun {
		self = h.newObject(false).self
	}
	rest := call.Arguments[1:]
	for ; len(rest) >= 2; rest = rest[2:] {
		h.put(self, rest[0], rest[1])
	}
	if len(rest) == 1 {
		h.spread(self, rest[0], nil)
	}
	return self
}

func (h *Heap) propertyKey(call goja.FunctionCall) goja.Value {
	key := call.Arguments[0]
	if goja.IsString(key) || goja.IsNumber(key) {
		return key
	}
	return Call(h.toKey, key)
}

func (h *Heap) objectRest(call goja.FunctionCall) goja.Value {
	self := h.newObject(false).self
	h.spread(self, call.Arguments[0], call.Arguments[1:])
	return self
}

// spread copies the properties of source to an object that was light when it was made.
func (h *Heap) spread(self *goja.Object, source goja.Value, except []goja.Value) {
	if isNullish(source) {
		return
	}
	o, from := lightObject(self), lightObject(source)
	// The text of an object from JSON.parse must not come to count as the event's own.
	if o != nil && from != nil && (o.verbatim || !o.parsed) {
		o.copyFrom(from, except)
		return
	}
	showMatch(source)
	owner := source.ToObject(h.VM)
	for _, key := range itemsOf(Call(h.ownKeys, owner)) {
		h.argument[0] = key
		if !slices.ContainsFunc(except, key.SameAs) && h.isEnumerable(goja.FunctionCall{This: owner, Arguments: h.argument[:]}).ToBoolean() {
			h.put(self, key, h.property(owner, key))
		}
	}
}

// copyFrom leaves undecoded the fields that are still JSON.
func (o *object) copyFrom(from *object, except []goja.Value) {
	o.noteWrite()
	o.verbatim = o.verbatim || from.verbatim
	empty := o.fields.Positions() == 0
	for position := range from.fields.Positions() {
		key := from.fields.KeyAt(position)
		if !from.fields.Counts(position) || slices.ContainsFunc(except, func(name goja.Value) bool { return name.String() == key }) {
			continue
		}
		json := from.fields.At(position)
		kind := json.Kind()
		isNew := empty || o.find(key) < 0
		// Both objects must hold the same nested one, so that has to be made now.
		if isNew && from.verbatim && from.touched(position) == nil && kind != event.Map && kind != event.Array {
			o.fields.Add(key, json)
			o.lastKey = ""
			continue
		}
		s := o.set(key, from.valueAt(position))
		if from.verbatim {
			s.read = from.touched(position).read
			o.fields.SetAt(s.position, json)
		}
	}
}
