package value

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/private"
)

// An ordinary object or array costs goja half a dozen allocations, one of them a map, and
// a string method two or three. The built-ins here give the same results as its own
// without those, and leave to its own whatever they are not sure of.

// shortcut is a built-in's fast path. It returns nil to decline.
type shortcut func(this goja.Value, args Args) goja.Value

func (r *Realm) shortcut(owner *goja.Object, name string, fast shortcut) {
	r.addShortcut(r.limitNesting(owner.Get(name).(*goja.Object)), fast)
}

func (r *Realm) addShortcut(code *private.Code, fast shortcut) {
	original := code.Call
	code.Call = func(call goja.FunctionCall) goja.Value {
		if r.pristine {
			if v := fast(call.This, call.Arguments); v != nil {
				return v
			}
		}
		return original(goja.FunctionCall{This: call.This, Arguments: call.Arguments})
	}
}

func (h *Heap) installShortcuts() {
	for owner, shortcuts := range map[*goja.Object]map[string]shortcut{
		Lookup(h.VM, "Object"): objectShortcuts{h}.all(),
		h.objectPrototype:      {"hasOwnProperty": objectShortcuts{h}.hasOwnProperty},
		Lookup(h.VM, "Math"):   mathShortcuts{h}.all(),
		h.stringPrototype:      textShortcuts{h}.all(),
		h.arrayPrototype:       arrayShortcuts{h}.all(),
	} {
		for name, fast := range shortcuts {
			h.shortcut(owner, name, fast)
		}
	}
	h.listKeys = NativeOf(Lookup(h.VM, "Object", "keys"))
	arrayClass := Lookup(h.VM, "Array")
	h.shortcut(arrayClass, "from", arrayShortcuts{h}.from(arrayClass))
	for _, class := range []string{"Set", "Map"} {
		h.ReplaceConstructor(class, func(original Constructor) Constructor {
			return func(args []goja.Value, newTarget *goja.Object) *goja.Object {
				if len(args) > 0 {
					args = []goja.Value{h.iterate(args[0])}
				}
				return original(args, newTarget)
			}
		})
	}
}

type objectShortcuts struct{ *Heap }

func (s objectShortcuts) all() map[string]shortcut {
	return map[string]shortcut{
		"keys":   s.listFields((*object).keyAt, func(_ *array, i int) goja.Value { return s.keyValue(strconv.Itoa(i)) }),
		"values": s.listFields((*object).valueAt, (*array).Get),
		"entries": s.listFields(func(o *object, position int) goja.Value {
			return s.Array(o.keyAt(position), o.valueAt(position))
		}, func(a *array, i int) goja.Value { return s.Array(s.keyValue(strconv.Itoa(i)), a.Get(i)) }),
		"fromEntries": s.fromEntries,
		"assign":      s.assign,
		"hasOwn": func(_ goja.Value, args Args) goja.Value {
			return s.hasOwnProperty(args.At(0), args[min(len(args), 1):])
		},
	}
}

// listFields makes a function that lists something of each field of an object, or of each item of an array.
func (s objectShortcuts) listFields(field func(o *object, position int) goja.Value, item func(a *array, i int) goja.Value) shortcut {
	return func(_ goja.Value, args Args) goja.Value {
		o, a := lightObject(args.At(0)), lightArray(args.At(0))
		if o == nil && (a == nil || a.isMatch()) {
			return nil
		}
		list := s.newArray(s.arrayPrototype)
		if o != nil {
			for _, position := range o.order() {
				list.values = append(list.values, field(o, int(position)))
			}
		} else {
			for i := range a.all() {
				list.values = append(list.values, item(a, i))
			}
		}
		return list.finish()
	}
}

func (s objectShortcuts) hasOwnProperty(this goja.Value, args Args) goja.Value {
	o := lightObject(this)
	if key, ok := s.ASCII(args.At(0)); ok && o != nil {
		return s.VM.ToValue(o.Has(key))
	}
	return nil
}

func (s objectShortcuts) fromEntries(_ goja.Value, args Args) goja.Value {
	entries, ok := s.plainItems(args.At(0))
	if !ok {
		return nil
	}
	self := s.newObject(false).self
	for _, entry := range entries {
		pair, _ := s.plainItems(entry)
		if len(pair) < 2 || !goja.IsString(pair[0]) && !goja.IsNumber(pair[0]) {
			return nil
		}
		s.put(self, pair[0], pair[1])
	}
	return self
}

// assign defines where the built-in assigns, which is the same for a light object: it has no setters, and its prototype none that differ.
func (s objectShortcuts) assign(_ goja.Value, args Args) goja.Value {
	o := lightObject(args.At(0))
	if o == nil {
		return nil
	}
	for _, source := range args[1:] {
		s.spread(o.self, source, nil)
	}
	return o.self
}
