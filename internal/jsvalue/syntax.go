package jsvalue

import (
	"slices"
	"unicode/utf16"

	"github.com/dop251/goja"
)

// Like the literals, these stand in for syntax in a script that package jsast has rewritten.

// TextMethod returns a function that calls the named method of its first argument with the
// others. To find a method of a string, goja would first dress the string up as an object.
func (c *Codec) TextMethod(name string) Native {
	ofText := NativeOf(Lookup(c.VM, "String", "prototype", name))
	var last goja.Value
	var ofLast Native
	return func(call goja.FunctionCall) goja.Value {
		this, args := call.Arguments[0], call.Arguments[1:]
		if _, ok := c.ASCII(this); ok || goja.IsString(this) {
			return ofText(goja.FunctionCall{This: this, Arguments: args})
		}
		method, ok := c.member(this, name, " or null").(*goja.Object)
		if ok && method != last {
			last, ofLast = method, NativeOf(method)
		}
		if !ok || ofLast == nil {
			c.Throw("TypeError", "Object has no member '%s'", name)
		}
		return ofLast(goja.FunctionCall{This: this, Arguments: args})
	}
}

// Length is x.length, for the same reason.
func (c *Codec) Length(call goja.FunctionCall) goja.Value {
	if text, ok := call.Arguments[0].(goja.String); ok {
		return c.Int(int64(text.Length()))
	}
	return c.member(call.Arguments[0], "length", "")
}

// member is v[name], and throws what goja does.
func (c *Codec) member(v goja.Value, name, orNull string) goja.Value {
	o, ok := v.(*goja.Object)
	if !ok {
		if goja.IsUndefined(v) || goja.IsNull(v) {
			c.Throw("TypeError", "Cannot read property '%s' of undefined%s", name, orNull)
		}
		o = v.ToObject(c.VM)
	}
	return o.Get(name)
}

// List returns something that gives by index what iterating over its argument would.
func (c *Codec) List(call goja.FunctionCall) goja.Value {
	source := call.Arguments[0]
	if o, ok := source.(*goja.Object); ok && o.ClassName() == "Array" {
		return o
	}
	if text, ok := source.(goja.String); ok && !slices.ContainsFunc(c.unitsOf(text), isSurrogate) {
		return text
	}
	list := c.newArray(c.arrayPrototype)
	c.VM.ForOf(source, func(item goja.Value) bool {
		c.reserve(bytesPerItem)
		list.values = append(list.values, item)
		return true
	})
	return list.finish()
}

func isSurrogate(unit uint16) bool { return utf16.IsSurrogate(rune(unit)) }

// RestartError is a panic that scripts cannot catch. The event must be run again from the start.
type RestartError struct{}

func (RestartError) Error() string { return "the script needs ordinary arrays" }

// Writable returns an object that the script is about to change, given the key if that is
// being assigned to. If a light array could not take the change, there are no more of those.
func (c *Codec) Writable(call goja.FunctionCall) goja.Value {
	owner := call.Arguments[0]
	if a := c.lightArray(owner); a != nil {
		if index, ok := c.integers.unbox(Args(call.Arguments).At(1)); !ok || index < 0 || index > int64(a.Len()) {
			c.LightArrays, c.bulky = false, true
			panic(RestartError{})
		}
	}
	return owner
}
