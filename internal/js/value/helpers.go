package value

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/optimize"
	"github.com/restamp/restamp/internal/js/private"
)

// Helper returns one of the values that a rewritten script uses. Package optimize describes them.
func (c *Codec) Helper(name optimize.Helper) goja.Value {
	var helper *goja.Object
	switch name {
	case optimize.Kept:
		helper = c.VM.NewDynamicArray(keptBySite{&c.Heap})
	case optimize.Fields:
		helper = c.VM.NewDynamicObject(eventFields{c})
	default:
		return c.VM.ToValue(c.helperFunction(name))
	}
	Must(helper.SetPrototype(nil))
	return helper
}

// eventFields passes assignments on to the event in hand. While that is light, nothing that it inherits can stop one.
type eventFields struct{ codec *Codec }

func (f eventFields) Set(key string, v goja.Value) bool {
	if root := f.codec.root; !root.ordinary && f.codec.pristine {
		root.set(key, v)
	} else {
		Call(f.codec.assign, root.self, f.codec.String(key), v)
	}
	return true
}

func (eventFields) Has(string) bool       { return true }
func (eventFields) Get(string) goja.Value { return nil }
func (eventFields) Delete(string) bool    { return false }
func (eventFields) Keys() []string        { return nil }

func (h *Heap) helperFunction(name optimize.Helper) Native {
	if method, ok := strings.CutPrefix(string(name), string(optimize.Method)); ok {
		return h.method(method)
	}
	switch name {
	case optimize.WriteOwner:
		return passing(0, func(args Args) { h.writableByName(args[0]) })
	case optimize.WriteKey:
		return passing(1, func(args Args) { h.writableAt(args[0], args[1]) })
	case optimize.Assign:
		return passing(2, func(args Args) { h.assignTo(args[0], args[1], args[2]) })
	case optimize.Ordinary:
		return passing(0, func(args Args) { h.Writable(args[0]) })
	case optimize.OwnKeys:
		return passing(0, func(args Args) { showMatch(args[0]) })
	case optimize.CheckText:
		return passing(0, func(args Args) {
			if s, ok := args[0].(goja.String); ok {
				h.CheckText(float64(s.Length()))
			}
		})
	case optimize.Spread:
		return func(call goja.FunctionCall) goja.Value {
			h.CheckItems(sizeOf(call.Arguments[0]))
			return h.iterate(call.Arguments[0])
		}
	case optimize.Iterate:
		return func(call goja.FunctionCall) goja.Value { return h.iterate(call.Arguments[0]) }
	case optimize.Take:
		return h.take
	case optimize.Enumerate:
		return func(call goja.FunctionCall) goja.Value { return h.enumerate(call.Arguments[0]) }
	case optimize.ArrayLiteral:
		return func(call goja.FunctionCall) goja.Value { return h.Array(call.Arguments...) }
	case optimize.ArraySpread:
		return h.arraySpread
	case optimize.ArrayEnd:
		return func(call goja.FunctionCall) goja.Value { return h.arraySoFar(call.Arguments).finish() }
	case optimize.Sum:
		return h.sum(func(v goja.Value) goja.Value { return Call(h.addToText, v) })
	case optimize.Template:
		return h.sum(goja.Value.ToString)
	case optimize.MatchAll:
		return h.matchAll(h.method("matchAll"))
	case optimize.ObjectLiteral:
		return h.objectLiteral
	case optimize.ObjectRest:
		return h.objectRest
	case optimize.PropertyKey:
		return h.propertyKey
	case optimize.Length:
		return h.length
	case optimize.Reuse:
		return func(call goja.FunctionCall) goja.Value {
			return h.reuse(int(call.Arguments[0].ToInteger()), call.Arguments[1:])
		}
	case optimize.Keep:
		return h.keep
	}
	panic("no helper " + name)
}

// passing makes a guard, which returns one of its arguments.
func passing(argument int, guard func(Args)) Native {
	return func(call goja.FunctionCall) goja.Value {
		guard(call.Arguments)
		return call.Arguments[argument]
	}
}

// method returns a function that calls the named method of its first argument with the others. It remembers
// the one that a frozen prototype has, where goja would search each time, and first dress a string up as an object.
func (h *Heap) method(name string) Native {
	var known [2]struct { // a name such as slice is often used on two kinds of value
		prototype *goja.Object
		method    Native
	}
	return func(call goja.FunctionCall) goja.Value {
		this, args := call.Arguments[0], call.Arguments[1:]
		prototype := h.soleAncestor(this)
		for i := range known {
			if k := &known[i]; k.prototype == prototype && prototype != nil {
				return k.method(goja.FunctionCall{This: this, Arguments: args})
			}
		}
		method := h.callback(h.member(this, name))
		if method == nil {
			h.Throw("TypeError", "Object has no member '%s'", name)
		}
		if h.frozen[prototype] {
			known[1] = known[0]
			known[0].prototype, known[0].method = prototype, method
		}
		return method(goja.FunctionCall{This: this, Arguments: args})
	}
}

// soleAncestor returns the prototype of v if v is sure to have no method of its own, and the built-ins are pristine. Otherwise it is nil.
func (h *Heap) soleAncestor(v goja.Value) *goja.Object {
	o, isObject := v.(*goja.Object)
	switch {
	case !h.pristine:
	case !isObject && goja.IsString(v):
		return h.stringPrototype
	case !isObject:
	case lightArray(o) != nil:
		return h.arrayPrototype
	case private.HasNoMethods(o):
		return o.Prototype()
	}
	return nil
}

func (h *Heap) length(call goja.FunctionCall) goja.Value {
	if text, ok := h.ASCII(call.Arguments[0]); ok {
		return h.Int(int64(len(text)))
	}
	if a := lightArray(call.Arguments[0]); a != nil {
		return h.Int(int64(a.Len()))
	}
	if text, ok := call.Arguments[0].(goja.String); ok {
		return h.Int(int64(text.Length()))
	}
	return h.member(call.Arguments[0], "length")
}

// member is v[name], or nil.
func (r *Realm) member(v goja.Value, name string) goja.Value {
	o, ok := v.(*goja.Object)
	if !ok {
		if isNullish(v) {
			r.Throw("TypeError", "Cannot read property '%s' of %s", name, v)
		}
		o = v.ToObject(r.VM)
	}
	return o.Get(name)
}
