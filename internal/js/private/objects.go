package private

import (
	"iter"
	"unsafe"

	"github.com/dop251/goja"
)

// Code is what a native function runs. Construct is nil unless it is a constructor.
type Code struct {
	Call      func(goja.FunctionCall) goja.Value
	Construct func(args []goja.Value, newTarget *goja.Object) *goja.Object
}

// CodeOf returns the code of a native function, for changing, or nil for any other object.
func CodeOf(o *goja.Object) *Code {
	self := implementationOf(o)
	if offset, ok := codeOffsets[self.Methods]; ok {
		return (*Code)(unsafe.Add(self.Data, offset))
	}
	return nil
}

// DynamicObject returns the handler of a dynamic object, or nil. Export would allocate.
func DynamicObject(o *goja.Object) goja.DynamicObject {
	if self := implementationOf(o); self.Methods == kinds.dynamicObject {
		return (*dynamicObject)(self.Data).d
	}
	return nil
}

// DynamicArray returns the handler of a dynamic array, or nil.
func DynamicArray(o *goja.Object) goja.DynamicArray {
	if self := implementationOf(o); self.Methods == kinds.dynamicArray {
		return (*dynamicArray)(self.Data).a
	}
	return nil
}

// DynamicPrototype is o.Prototype() for a dynamic object or array, without a call.
func DynamicPrototype(o *goja.Object) *goja.Object {
	return (*baseDynamicObject)(implementationOf(o).Data).prototype
}

// Become makes o be what a new ordinary object or array is, for all who hold o. That one must not be used again.
func Become(o, ordinary *goja.Object) {
	*implementationOf(o) = *implementationOf(ordinary)
	baseOf(o).val = o
}

// LeaveWeakMaps takes o out of every WeakMap and WeakSet, whose entries goja keeps in their keys.
func LeaveWeakMaps(o *goja.Object) { (*object)(unsafe.Pointer(o)).weakMapRefs = nil }

// denseArray returns nil unless o is an extensible array of plain items, with no holes and no other properties.
func denseArray(o *goja.Object) *arrayObject {
	self := implementationOf(o)
	if self.Methods != kinds.array {
		return nil
	}
	a := (*arrayObject)(self.Data)
	if a.propValueCount != 0 || int(a.length) != len(a.values) || a.objCount != len(a.values) ||
		!a.lengthProp.writable || !a.baseObject.extensible || len(a.baseObject.values) > 1 || a.baseObject.symValues != nil {
		return nil
	}
	return a
}

// Items returns the items of an ordinary array, if they are all that it has. They are good until it changes.
func Items(o *goja.Object) ([]goja.Value, bool) {
	if a := denseArray(o); a != nil {
		return a.values, true
	}
	return nil, false
}

// HeldItems returns what a dense array has stored, which includes nil for a hole. It is empty for any other object.
func HeldItems(o *goja.Object) []goja.Value {
	if self := implementationOf(o); self.Methods == kinds.array {
		return (*arrayObject)(self.Data).values
	}
	return nil
}

// Length returns o.length if that is a data property of its own, and otherwise nil. o must not be a proxy.
func Length(o *goja.Object) goja.Value {
	switch {
	case o.ClassName() == "Array":
		return o.Get("length")
	case !isOrdinary(o):
		return nil
	}
	held := baseOf(o).values["length"]
	if described := propertyOf(held); described != nil {
		return described.value
	}
	return held
}

// Shift takes the first of an array's [Items] in constant time. It returns nil if there is none.
func Shift(o *goja.Object) goja.Value {
	a := denseArray(o)
	if a == nil || a.length == 0 {
		return nil
	}
	first := a.values[0]
	a.values[0] = nil
	a.values, a.length, a.objCount = a.values[1:], a.length-1, a.objCount-1
	return first
}

// Entries returns nil unless o is a Map or a Set, whose values are nil. It must not change while they are yielded.
func Entries(o *goja.Object) (entries iter.Seq2[goja.Value, goja.Value], isMap bool) {
	self := implementationOf(o)
	if self.Methods != kinds.set && self.Methods != kinds.mapping {
		return nil, false
	}
	return func(yield func(key, value goja.Value) bool) {
		for entry := (*collection)(self.Data).m.iterFirst; entry != nil; entry = entry.iterNext {
			if !yield(entry.key, entry.value) {
				return
			}
		}
	}, self.Methods == kinds.mapping
}

// Millis returns the place of a Date's time, or nil if v is no Date. That of an invalid one is out of range.
func Millis(v goja.Value) *int64 {
	if o, ok := v.(*goja.Object); ok && implementationOf(o).Methods == kinds.date {
		return &(*dateObject)(implementationOf(o).Data).msec
	}
	return nil
}

// RegExp is the state of a regular expression.
type RegExp struct{ object *regexpObject }

// Flags are those of a regular expression.
type Flags struct{ Global, IgnoreCase, Multiline, DotAll, Sticky, Unicode bool }

// Compiled is the same for a regular expression and all its copies.
type Compiled unsafe.Pointer

// RegExpOf reports false unless v is a regular expression.
func RegExpOf(v goja.Value) (RegExp, bool) {
	if o, ok := v.(*goja.Object); ok && implementationOf(o).Methods == kinds.regexp {
		return RegExp{(*regexpObject)(implementationOf(o).Data)}, true
	}
	return RegExp{}, false
}

// Source returns the pattern as it was given.
func (r RegExp) Source() goja.String { return r.object.source }

// Compiled identifies the source and the flags.
func (r RegExp) Compiled() Compiled { return Compiled(r.object.pattern.regexp2Wrapper.rx) }

// Flags returns the flags, whatever the properties of those names say.
func (r RegExp) Flags() Flags {
	p := r.object.pattern
	return Flags{p.global, p.ignoreCase, p.multiline, p.dotAll, p.sticky, p.unicode}
}

// LastIndex returns the place of lastIndex, if that is writable and the only property. Otherwise it is nil.
func (r RegExp) LastIndex() *goja.Value {
	base := &r.object.baseObject
	if len(base.values) != 1 || base.symValues != nil {
		return nil
	}
	if p := propertyOf(base.values["lastIndex"]); p.writable {
		return &p.value
	}
	return nil
}
