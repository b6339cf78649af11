package private

import (
	"iter"
	"maps"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// Property is an own property of an ordinary object.
type Property struct {
	Name   string // if Symbol is nil
	Symbol *goja.Symbol
	held   goja.Value // the value itself, or a valueProperty
}

func propertyOf(held goja.Value) *valueProperty {
	if words := WordsOf(&held); words.Methods == kinds.property {
		return (*valueProperty)(words.Data)
	}
	return nil
}

// Properties yields the properties of an ordinary object, apart from an array's items, in no order.
// It runs none of the script, and yields nothing for a dynamic object. o must not be a proxy.
func Properties(o *goja.Object) iter.Seq[Property] {
	return func(yield func(Property) bool) {
		if !isOrdinary(o) {
			return
		}
		o.Keys() // goja makes the properties of a built-in on demand
		o.Symbols()
		base := baseOf(o)
		for name, held := range base.values {
			if held != nil && !yield(Property{Name: name.String(), held: held}) {
				return
			}
		}
		if base.symValues == nil {
			return
		}
		for entry := base.symValues.iterFirst; entry != nil; entry = entry.iterNext {
			if !yield(Property{Symbol: entry.key.(*goja.Symbol), held: entry.value}) {
				return
			}
		}
	}
}

// Objects returns the value, the getter and the setter. Each is nil unless it is an object.
func (p Property) Objects() [3]*goja.Object {
	v, getter, setter := p.held, (*goja.Object)(nil), (*goja.Object)(nil)
	if described := propertyOf(v); described != nil {
		v = described.value
		if described.accessor {
			getter, setter = described.getterFunc, described.setterFunc
		}
	}
	o, _ := v.(*goja.Object)
	return [...]*goja.Object{o, getter, setter}
}

// Writable reports whether p is a data property that can be assigned to.
func (p Property) Writable() bool {
	described := propertyOf(p.held)
	return described == nil || described.writable
}

// Freeze makes the property, which is one of owner's, read-only and permanent. An assignment that meets it,
// on owner or on an object that inherits it, calls onAssign if that is not nil. To scripts it is a data property still.
func (p Property) Freeze(owner, onAssign *goja.Object) {
	described := propertyOf(p.held)
	switch {
	case described == nil && p.Symbol != nil:
		must(owner.DefineDataPropertySymbol(p.Symbol, p.held, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_NOT_SET))
	case described == nil:
		must(owner.DefineDataProperty(p.Name, p.held, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_NOT_SET))
		propertyOf(baseOf(owner).values[unistring.NewFromString(p.Name)]).setterFunc = onAssign
	case described.accessor:
		described.configurable = false
	default:
		described.configurable, described.writable = false, false
		if onAssign != nil {
			described.setterFunc = onAssign
		}
	}
}

// IsBare reports whether an ordinary object that a script made has no properties.
func IsBare(o *goja.Object) bool { return len(baseOf(o).values) == 0 && baseOf(o).symValues == nil }

// HasNoMethods reports whether o is a Date with no properties, or a regular expression with none but lastIndex.
func HasNoMethods(o *goja.Object) bool {
	kind := implementationOf(o).Methods
	return kind == kinds.date && len(baseOf(o).values) == 0 || kind == kinds.regexp && len(baseOf(o).values) == 1
}

// Settle tells a frozen Object.prototype that goja has no more of it to make, which halves the search for a key that it lacks.
func Settle(objectPrototype *goja.Object) {
	maps.DeleteFunc(baseOf(objectPrototype).values, func(_ unistring.String, held goja.Value) bool { return held == nil }) // what was deleted
	implementationOf(objectPrototype).Methods = kinds.plain
}

// PreventExtensions is Object.preventExtensions for an ordinary object.
func PreventExtensions(o *goja.Object) { baseOf(o).extensible = false }

func must(err error) {
	if err != nil {
		panic(err)
	}
}
