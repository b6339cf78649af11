package value

import (
	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/private"
)

// cursor is an iterator for a loop or a spread, where goja would
// allocate one. No script can hold one, so it is recycled when it ends.
type cursor struct {
	heap *Heap
	self *goja.Object
	// It goes through one of these: list, an array that is read as it is at each step; the keys of
	// owner, which are skipped once deleted; the matches of pattern in text; or the characters of text.
	list, owner *goja.Object
	keys        []goja.Value
	pattern     *pattern
	text        subject
	index       int
	step        private.Step // next, bound once
}

type cursors struct {
	spare       []*cursor
	prototype   *goja.Object
	next, close goja.Value
}

func (h *Heap) newCursor() *cursor {
	pool := &h.cursors
	if n := len(pool.spare); n > 0 {
		k := pool.spare[n-1]
		pool.spare = pool.spare[:n-1]
		return k
	}
	if pool.prototype == nil {
		pool.next = private.NextMethod(h.VM, func(self *goja.Object) private.Step { return cursorOf(self).step })
		pool.close = h.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			cursorOf(call.This).end()
			return call.This
		})
		pool.prototype = h.VM.CreateObject(nil)
		Must(pool.prototype.SetSymbol(goja.SymIterator, func(call goja.FunctionCall) goja.Value { return call.This }))
	}
	k := &cursor{heap: h}
	k.self, k.step = h.VM.NewDynamicObject(k), k.next
	Must(k.self.SetPrototype(pool.prototype))
	return k
}

// cursorOf returns nil unless v is a cursor.
func cursorOf(v goja.Value) *cursor {
	if self, ok := v.(*goja.Object); ok {
		k, _ := private.DynamicObject(self).(*cursor)
		return k
	}
	return nil
}

// iterate returns a cursor for an array or a string, and anything else as it is.
func (h *Heap) iterate(source goja.Value) goja.Value {
	_, isArray := h.plainItems(source)
	if !h.pristine || !isArray && !goja.IsString(source) {
		return source
	}
	k := h.newCursor()
	if isArray {
		k.list = source.(*goja.Object)
	} else {
		k.text = h.subjectOf(source)
	}
	return k.self
}

// matchAll returns a helper that gives a cursor where it can, and otherwise calls the method.
func (h *Heap) matchAll(method Native) Native {
	return func(call goja.FunctionCall) goja.Value {
		text, expression := call.Arguments[0], Args(call.Arguments).At(1)
		state, ok := private.RegExpOf(expression)
		if !ok || !goja.IsString(text) || !h.patterns.isPlain(expression, state) || !state.Flags().Global || (*state.LastIndex()).ToBoolean() {
			return method(call)
		}
		k := h.newCursor()
		k.pattern, k.text = h.patterns.patternOf(state), h.subjectOf(text)
		return k.self
	}
}

func (h *Heap) take(call goja.FunctionCall) goja.Value {
	if _, ok := h.plainItems(call.Arguments[0]); ok && h.pristine {
		return call.Arguments[0]
	}
	wanted, list := int(call.Arguments[1].ToInteger()), h.newArray(h.arrayPrototype)
	h.VM.ForOf(call.Arguments[0], func(item goja.Value) bool {
		list.values = append(list.values, orUndefined(item))
		return len(list.values) < wanted
	})
	for len(list.values) < wanted {
		list.values = append(list.values, goja.Undefined())
	}
	return list.self
}

// enumerate returns a cursor for the keys that for-in gives.
func (h *Heap) enumerate(source goja.Value) goja.Value {
	k := h.newCursor()
	showMatch(source)
	switch o := lightObject(source); {
	case o != nil && h.pristine:
		for _, position := range o.order() {
			k.keys = append(k.keys, o.keyAt(int(position)))
		}
	case h.inheritsNoKeys(source): // where goja would go through all the properties of its prototypes
		k.keys = append(k.keys, heldItems(Call(h.listKeys, source))...)
	default:
		k.keys = append(k.keys, itemsOf(Call(h.inheritedKeys, source))...)
	}
	if len(k.keys) > 0 {
		k.owner = source.ToObject(h.VM)
	}
	return k.self
}

// inheritsNoKeys reports whether v is an object that is sure to inherit no enumerable property.
func (h *Heap) inheritsNoKeys(v goja.Value) bool {
	o, ok := v.(*goja.Object)
	if !ok || !h.pristine || o.ExportType() == proxyType {
		return false
	}
	for o = o.Prototype(); o != nil && o != h.objectPrototype && o != h.arrayPrototype; o = o.Prototype() {
		if o.ExportType() == proxyType || len(heldItems(Call(h.listKeys, o))) > 0 {
			return false
		}
	}
	return true
}

func (k *cursor) next(goja.Value) (v goja.Value, ok bool) {
	switch {
	case k.list != nil:
		v = k.nextItem()
	case k.pattern != nil:
		v = k.nextMatch()
	case k.text.value != nil:
		v = k.nextCharacter()
	default:
		v = k.nextKey()
	}
	if v == nil {
		k.end()
	}
	return v, v != nil
}

func (k *cursor) each(visit func(goja.Value)) {
	for item, more := k.next(nil); more; item, more = k.next(nil) {
		visit(item)
	}
}

func (k *cursor) nextItem() (item goja.Value) {
	if items, ok := k.heap.plainItems(k.list); ok && k.index < len(items) {
		item = items[k.index]
	} else if !ok && k.index < lengthOf(k.list) {
		item = orUndefined(k.list.GetIdx(int64(k.index)))
	}
	k.index++
	return item
}

// characterSize is that of the code point at index.
func (k *cursor) characterSize() int {
	if text := k.text.value; !k.text.isASCII && k.index+1 < text.Length() {
		_, size := codePointAt([]uint16{text.CharAt(k.index), text.CharAt(k.index + 1)}, 0)
		return size
	}
	return 1
}

func (k *cursor) nextCharacter() goja.Value {
	start := k.index
	if start == k.text.value.Length() {
		return nil
	}
	k.index += k.characterSize()
	return k.heap.slice(k.text, start, k.index)
}

func (k *cursor) nextMatch() goja.Value {
	if k.index > k.text.value.Length() {
		return nil
	}
	found := k.pattern.find(k.text, k.index, false)
	if len(found) == 0 {
		return nil
	}
	k.index = found[1]
	if found[0] == found[1] && k.pattern.Unicode {
		k.index += k.characterSize()
	} else if found[0] == found[1] {
		k.index++
	}
	return k.pattern.matchArray(k.text, found)
}

func (k *cursor) nextKey() goja.Value {
	for k.index < len(k.keys) {
		key := k.keys[k.index]
		k.index++
		if o := lightObject(k.owner); o != nil && o.Has(key.String()) || k.owner.ExportType() == proxyType || Call(k.heap.reflectHas, k.owner, key).ToBoolean() {
			return key
		}
	}
	return nil
}

func (k *cursor) end() {
	if cap(k.keys) > keptItems {
		k.keys = nil
	}
	k.list, k.owner, k.keys, k.pattern, k.text, k.index = nil, nil, k.keys[:0], nil, subject{}, 0
	if pool := &k.heap.cursors; len(pool.spare) < keptValues {
		pool.spare = append(pool.spare, k)
	}
}

func (k *cursor) Get(name string) goja.Value {
	switch name {
	case "next":
		return k.heap.cursors.next
	case "return":
		return k.heap.cursors.close
	}
	return nil
}

func (*cursor) Set(string, goja.Value) bool { return false }
func (*cursor) Has(string) bool             { return false }
func (*cursor) Delete(string) bool          { return false }
func (*cursor) Keys() []string              { return nil }
