package jsvalue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// An ordinary object or array costs goja half a dozen allocations, one of them a map, and
// a string method two or three. The built-ins here give the same results as its own
// without those, and leave to its own whatever they are not sure of.

// shortcut is a built-in's fast path. It returns nil to decline.
type shortcut func(*Codec, goja.FunctionCall) goja.Value

// InstallShortcuts speeds up the built-ins for which mentioned is true.
func (c *Codec) InstallShortcuts(mentioned func(name string) bool) {
	install := func(owner *goja.Object, name string, fast shortcut) {
		if !mentioned(name) {
			return
		}
		c.Replace(owner, name, func(original Native) Native {
			return func(call goja.FunctionCall) goja.Value {
				if v := fast(c, call); v != nil {
					return v
				}
				return original(call)
			}
		})
	}
	if !c.LightObjects {
		return
	}
	text := Lookup(c.VM, "String", "prototype")
	for name, convert := range map[string]func(string) string{"toLowerCase": strings.ToLower, "toUpperCase": strings.ToUpper, "trim": strings.TrimSpace} {
		install(text, name, func(c *Codec, call goja.FunctionCall) goja.Value {
			if s, ok := c.ASCII(call.This); ok {
				return c.Substring(convert(s))
			}
			return nil
		})
	}
	for name, test := range map[string]func(s, part string) bool{"startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix, "includes": strings.Contains} {
		install(text, name, func(c *Codec, call goja.FunctionCall) goja.Value {
			s, ok := c.ASCII(call.This)
			if part, partOK := c.ASCII(call.Argument(0)); ok && partOK && len(call.Arguments) == 1 {
				return c.VM.ToValue(test(s, part))
			}
			return nil
		})
	}
	objectClass := Lookup(c.VM, "Object")
	install(objectClass, "keys", listFields(func(o *object, position int) goja.Value { return o.keyAt(position) }))
	install(objectClass, "values", listFields((*object).valueAt))
	install(objectClass, "entries", listFields(func(o *object, position int) goja.Value {
		return c.Array(o.keyAt(position), o.valueAt(position))
	}))
	if !c.LightArrays {
		return
	}
	install(objectClass, "fromEntries", (*Codec).fromEntries)
	install(c.arrayPrototype, "map", collectItems(true, func(_, result goja.Value) goja.Value { return result }))
	install(c.arrayPrototype, "filter", collectItems(false, func(item, result goja.Value) goja.Value {
		if !result.ToBoolean() {
			return nil
		}
		return item
	}))
	install(c.arrayPrototype, "sort", (*Codec).sortItems)
	install(c.arrayPrototype, "push", (*Codec).pushItems)
	install(text, "split", (*Codec).split)
}

func listFields(item func(o *object, position int) goja.Value) shortcut {
	return func(c *Codec, call goja.FunctionCall) goja.Value {
		o := c.lazyObject(call.Argument(0))
		if o == nil {
			return nil
		}
		list := c.newArray(c.arrayPrototype)
		for _, position := range o.order() {
			list.values = append(list.values, item(o, int(position)))
		}
		return list.finish()
	}
}

func (c *Codec) fromEntries(call goja.FunctionCall) goja.Value {
	entries := c.lightArray(call.Argument(0))
	if entries == nil {
		return nil
	}
	o := c.newObject(false)
	for _, entry := range entries.all() {
		pair := c.lightArray(entry)
		if pair == nil {
			return nil
		}
		key, ok := c.ASCII(pair.Get(0))
		if !ok {
			return nil
		}
		o.Set(key, cmp.Or(pair.Get(1), goja.Undefined()))
	}
	return o.self
}

// collectItems is map or filter: it lists what keep makes of each item and of the callback's result for it.
func collectItems(keepHoles bool, keep func(item, result goja.Value) goja.Value) shortcut {
	return func(c *Codec, call goja.FunctionCall) goja.Value {
		source, callback, this := c.lightArray(call.This), NativeOf(call.Argument(0)), call.Argument(1)
		if source == nil || callback == nil {
			return nil
		}
		list := c.newArray(c.arrayPrototype)
		for i := range source.Len() {
			item := source.Get(i)
			if item != nil {
				list.arguments = [3]goja.Value{item, c.Int(int64(i)), source.self}
				item = keep(item, callback(goja.FunctionCall{This: this, Arguments: list.arguments[:]}))
			}
			if item != nil || keepHoles {
				list.values = append(list.values, item)
			}
		}
		return list.self
	}
}

// sortItems takes the commonest case: strings, in their own order.
func (c *Codec) sortItems(call goja.FunctionCall) goja.Value {
	a := c.lightArray(call.This)
	if a == nil || !goja.IsUndefined(call.Argument(0)) {
		return nil
	}
	if slices.ContainsFunc(a.all(), func(v goja.Value) bool { return !goja.IsString(v) }) {
		return nil
	}
	slices.SortFunc(a.values, func(x, y goja.Value) int { return x.(goja.String).CompareTo(y.(goja.String)) })
	return a.self
}

func (c *Codec) pushItems(call goja.FunctionCall) goja.Value {
	a := c.lightArray(call.This)
	if a == nil {
		return nil
	}
	c.CheckItems(float64(a.Len() + len(call.Arguments)))
	a.values = append(a.all(), call.Arguments...)
	return c.Int(int64(len(a.values)))
}

func (c *Codec) split(call goja.FunctionCall) goja.Value {
	text, textOK := c.ASCII(call.This)
	separator, _ := c.ASCII(call.Argument(0))
	if !textOK || separator == "" || len(call.Arguments) > 1 {
		return nil
	}
	list := c.newArray(c.arrayPrototype)
	for part := range strings.SplitSeq(text, separator) {
		list.values = append(list.values, c.Substring(part))
	}
	return list.self
}
