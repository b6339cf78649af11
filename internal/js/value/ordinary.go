package value

import (
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/private"
)

// Every write passes through this file first: a script's by the guards that package optimize
// adds, and a built-in's by installReflection and installGuards. That is what lets values be
// light, recycled and kept between events with no knowledge of the script.

// Writable readies v for any change at all: it makes a light value ordinary, and sees that v serves no other event.
func (h *Heap) Writable(v goja.Value) {
	if o := lightObject(v); o != nil {
		o.becomeOrdinary()
	} else if a := lightArray(v); a != nil {
		a.becomeOrdinary()
	} else {
		h.noteWrite(v)
	}
}

// writableByName is Writable for a deletion, or an assignment to a name, which a light object can take as it is.
func (h *Heap) writableByName(v goja.Value) {
	if lightObject(v) == nil {
		h.Writable(v)
	}
}

// writableAt is Writable for an assignment to one key, which most light values can take as they are.
func (h *Heap) writableAt(v, key goja.Value) {
	if o := lightObject(v); o != nil {
		if _, ascii := h.ASCII(key); !ascii && !isPlainKey(key) {
			o.becomeOrdinary()
		}
	} else if a := lightArray(v); a != nil {
		if !h.isIndex(key) {
			a.becomeOrdinary()
		}
	} else if text, _ := h.ASCII(key); text == "lastIndex" && isRegExp(v) {
		h.noteMoved(v.(*goja.Object))
	} else {
		h.noteWrite(v)
	}
}

// assignTo is v[key] = value. Nothing that a light object inherits can stop an assignment.
func (h *Heap) assignTo(v, key, value goja.Value) {
	name, isName := h.ASCII(key)
	if o := lightObject(v); o != nil && isName && h.pristine {
		o.set(name, value)
		return
	}
	h.writableAt(v, key)
	index, isNumber := h.integers.unbox(key)
	if a := lightArray(v); a != nil && isNumber {
		a.Set(int(index), value)
	} else {
		Call(h.assign, v, key, value)
	}
}

func (h *Heap) isIndex(key goja.Value) bool {
	if n, ok := h.integers.unbox(key); ok {
		return 0 <= n && n < notIndex
	}
	text, _ := h.ASCII(key)
	return keyRank(text) != notIndex
}

// noteWrite is for an ordinary object. A light one sees its own writes.
func (h *Heap) noteWrite(v goja.Value) {
	o, ok := v.(*goja.Object)
	if !ok {
		return
	}
	if s := h.keepers[o]; s != nil {
		h.retire(s)
	}
	if h.dates.used > 0 && o.ExportType() == dateType {
		h.dates.forget()
	}
	h.patched = h.patched || h.relied[o]
}

func (o *object) becomeOrdinary() {
	h := o.heap
	plain := h.VM.CreateObject(o.self.Prototype())
	for _, position := range o.order() {
		h.define(plain, o.keyAt(int(position)), o.valueAt(int(position)))
	}
	o.noteWrite()
	private.Become(o.self, plain)
	o.ordinary = true
	if o.verbatim {
		h.rememberSpelling(origin{value: o.self, object: o})
	}
}

func (a *array) becomeOrdinary() {
	if a.ordinary {
		return
	}
	h, values := a.heap, a.all()
	if a.site != nil {
		h.retire(a.site)
	}
	plain := Call(h.arrayOf, values...).(*goja.Object)
	for i, v := range values {
		if v == nil {
			Must(plain.DefineDataProperty(strconv.Itoa(i), goja.Undefined(), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
			Must(plain.Delete(strconv.Itoa(i)))
		}
	}
	if a.isMatch() {
		for i, name := range matchDetailNames {
			h.define(plain, h.VM.ToValue(name), a.match[i])
		}
	}
	private.Become(a.self, plain)
	a.ordinary, a.values = true, values[:0]
	if a.verbatim {
		h.rememberSpelling(origin{value: a.self, array: a})
	}
}

func (h *Heap) rememberSpelling(read origin) {
	if h.spellings == nil {
		h.spellings = map[*goja.Object]origin{}
	}
	h.spellings[read.value.(*goja.Object)] = read
}

// catchUp gives an object that has become ordinary the fields that it now has, so that it
// can be written with its old spelling. It reports false if a key has no place in a light object.
func (o *object) catchUp() bool {
	h := o.heap
	keys := itemsOf(Call(h.keys, o.self))
	present := make(map[string]bool, len(keys))
	for _, key := range keys {
		if !isPlainKey(key) {
			return false
		}
		present[key.String()] = true
	}
	for _, key := range o.Keys() {
		if !present[key] {
			o.Delete(key)
		}
	}
	last := -1
	for _, key := range keys {
		name, v := key.String(), h.property(o.self, key)
		named := keyRank(name) == notIndex
		if named && o.find(name) < last { // it was deleted and added again
			o.Delete(name)
		}
		if position := o.set(name, v).position; named {
			last = position
		}
	}
	return true
}

// put defines a property of an object that was light when it was made, whatever the key.
func (h *Heap) put(self *goja.Object, key, v goja.Value) {
	h.writableAt(self, key)
	if o := lightObject(self); o != nil {
		o.set(key.String(), v)
	} else {
		h.define(self, key, v)
	}
}

// showMatch comes before a look at own properties. A light match inherits index, input and groups, where an ordinary one has them itself.
func showMatch(v goja.Value) {
	if a := lightArray(v); a != nil && a.isMatch() {
		a.becomeOrdinary()
	}
}

// expectUnseenCode is for a script that has found eval or a Function constructor without naming it.
func (h *Heap) expectUnseenCode() {
	h.RunsUnseenCode = true
	for _, s := range h.byNumber {
		h.retire(s)
	}
	for _, a := range h.arrays.kept[:h.arrays.used] {
		if a.json.Kind() != event.Missing { // any other may still be being filled
			a.becomeOrdinary()
		}
	}
}

// installReflection readies values for the built-ins that look at or change properties as such.
func (h *Heap) installReflection() {
	object, reflection := Lookup(h.VM, "Object"), Lookup(h.VM, "Reflect")
	before := func(owner *goja.Object, names string, ready func(this goja.Value, args Args)) {
		for name := range strings.FieldsSeq(names) {
			h.before(owner, name, ready)
		}
	}
	reads := func(_ goja.Value, args Args) { showMatch(args.At(0)) }
	before(object, "keys values entries create hasOwn getPrototypeOf getOwnPropertyNames getOwnPropertyDescriptor", reads)
	before(reflection, "ownKeys getPrototypeOf getOwnPropertyDescriptor", reads)
	before(h.objectPrototype, "hasOwnProperty propertyIsEnumerable", func(this goja.Value, _ Args) { showMatch(this) })

	before(object, "getOwnPropertyDescriptors", func(_ goja.Value, args Args) { h.writableByName(args.At(0)) }) // goja omits a light array's length

	writes := func(_ goja.Value, args Args) { h.Writable(args.At(0)) }
	before(object, "defineProperty defineProperties freeze seal preventExtensions setPrototypeOf", writes)
	before(reflection, "defineProperty deleteProperty preventExtensions setPrototypeOf", writes)
	before(Lookup(h.VM, "Proxy"), "revocable", writes)
	before(object, "assign", func(_ goja.Value, args Args) {
		h.Writable(args.At(0))
		for _, source := range args {
			showMatch(source)
		}
	})
	h.Replace(reflection, "set", h.answerRefusal)
	before(reflection, "set", func(_ goja.Value, args Args) {
		h.writableAt(args.At(0), args.At(1))
		h.writableAt(args.At(3), args.At(1))
	})
	before(h.objectPrototype, "__defineGetter__ __defineSetter__", func(this goja.Value, _ Args) { h.Writable(this) })
	h.ReplaceConstructor("Proxy", func(original Constructor) Constructor {
		return func(args []goja.Value, newTarget *goja.Object) *goja.Object {
			h.Writable(Args(args).At(0))
			return original(args, newTarget)
		}
	})

	generator := itemsOf(Call(h.hiddenPrototypes))[0].(*goja.Object).Get("constructor").(*goja.Object)
	for _, class := range []*goja.Object{Lookup(h.VM, "Function"), generator} {
		code := h.limitNesting(class)
		call, construct := code.Call, code.Construct
		code.Call = func(c goja.FunctionCall) goja.Value {
			h.expectUnseenCode()
			return call(c)
		}
		code.Construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object {
			h.expectUnseenCode()
			return construct(args, newTarget)
		}
	}

	h.before(h.VM.GlobalObject(), "eval", func(goja.Value, Args) { h.expectUnseenCode() })

	noteWeakKey := func(_ goja.Value, args Args) {
		if key, ok := args.At(0).(*goja.Object); ok && h.objects.on {
			h.weakKeys = append(h.weakKeys, key)
		}
	}
	before(Lookup(h.VM, "WeakMap", "prototype"), "set", noteWeakKey)
	before(Lookup(h.VM, "WeakSet", "prototype"), "add", noteWeakKey)

	changesThis := func(this goja.Value, _ Args) { h.noteWrite(this) }
	before(h.arrayPrototype, "copyWithin fill pop push reverse shift sort splice unshift", changesThis)
	before(Lookup(h.VM, "Map", "prototype"), "set delete clear getOrInsert getOrInsertComputed", changesThis)
	before(Lookup(h.VM, "Set", "prototype"), "add delete clear", changesThis)
	before(Lookup(h.VM, "RegExp", "prototype"), "compile", changesThis)
	for _, symbol := range []*goja.Symbol{goja.SymMatch, goja.SymReplace, goja.SymSearch} { // they set lastIndex on any receiver
		h.addShortcut(h.limitNesting(h.patterns.prototype.GetSymbol(symbol).(*goja.Object)), func(this goja.Value, _ Args) goja.Value {
			if !isRegExp(this) {
				h.writableByName(this)
			}
			return nil
		})
	}
}

// before has a built-in call ready first.
func (r *Realm) before(owner *goja.Object, name string, ready func(this goja.Value, args Args)) {
	r.Replace(owner, name, func(original Native) Native {
		return func(call goja.FunctionCall) goja.Value {
			ready(call.This, call.Arguments)
			return original(goja.FunctionCall{This: call.This, Arguments: call.Arguments})
		}
	})
}
