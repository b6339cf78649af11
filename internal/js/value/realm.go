package value

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/private"
)

// Limits bound the values that a script can make.
type Limits struct {
	Text    int   // characters in a string, and bytes of JSON
	Items   int   // elements in an array
	Decoded int64 // bytes for what one event's long arrays are decoded into
}

// Native is a function as goja holds it. Calling one directly, rather than through
// goja.Callable, keeps the runtime's value stack from being thrown away.
type Native = func(goja.FunctionCall) goja.Value

// Constructor is what new runs. newTarget may be nil.
type Constructor = func(args []goja.Value, newTarget *goja.Object) *goja.Object

// Args are the arguments of a call. Go copies a whole goja.FunctionCall wherever one is passed, which is slow.
type Args []goja.Value

// At returns undefined past the last.
func (a Args) At(i int) goja.Value {
	if i < len(a) {
		return a[i]
	}
	return goja.Undefined()
}

// Realm is a runtime and its built-ins.
type Realm struct {
	VM     *goja.Runtime
	Limits Limits
	intrinsics
	freezer

	// pristine is set once the built-ins are frozen, unless a module has changed one that the
	// fast paths stand in for. Until then every fast path declines.
	pristine bool
	nesting  int // of calls to goja's own built-ins; see nested
}

// intrinsics are built-ins as they were before any script ran.
type intrinsics struct {
	objectPrototype, arrayPrototype, stringPrototype, datePrototype, dateClass *goja.Object
	setPrototype, mapPrototype                                                 *goja.Object

	arrayOf, isArray, isEnumerable, isRawJSON, getTime, setTime                Native
	keys, ownKeys, reflectGet, reflectHas, reflectDefine, toKey                Native
	reflectDelete, emptyFunction, inheritedKeys, hiddenPrototypes, watchAccess Native
	addToText, assign                                                          Native
}

// inJavaScript makes the intrinsics that goja has no function for.
var inJavaScript = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("", `(({ownKeys, set, deleteProperty}, Proxy) => [
		() => {},
		(key) => ownKeys({[key]: 0})[0],
		(o) => { const keys = []; for (const key in o) keys[keys.length] = key; return keys },
		() => [function* () {}, [].values(), new Map().keys(), new Set().keys(), ''[Symbol.iterator](), ''.matchAll(''),
			[].values().drop(0), Iterator.from({next() {}})],
		(o, step) => new Proxy(o, {get: (o, k) => (step(), o[k]), has: (o, k) => (step(), k in o),
			set: (o, k, v) => (step(), set(o, k, v)), deleteProperty: (o, k) => (step(), deleteProperty(o, k))}),
		(v) => '' + v,
		(o, key, v) => { o[key] = v },
	])(Reflect, Proxy)`, true)
})

func newRealm(vm *goja.Runtime, limits Limits) Realm {
	native := func(path ...string) Native { return NativeOf(Lookup(vm, path...)) }
	made, err := vm.RunProgram(inJavaScript())
	Must(err)
	written := func(i int64) Native { return NativeOf(made.(*goja.Object).GetIdx(i)) }
	return Realm{VM: vm, Limits: limits, freezer: newFreezer(), intrinsics: intrinsics{
		objectPrototype: Lookup(vm, "Object", "prototype"),
		arrayPrototype:  Lookup(vm, "Array", "prototype"),
		stringPrototype: Lookup(vm, "String", "prototype"),
		datePrototype:   Lookup(vm, "Date", "prototype"),
		setPrototype:    Lookup(vm, "Set", "prototype"),
		mapPrototype:    Lookup(vm, "Map", "prototype"),
		dateClass:       Lookup(vm, "Date"),
		arrayOf:         native("Array", "of"),
		isArray:         native("Array", "isArray"),
		isEnumerable:    native("Object", "prototype", "propertyIsEnumerable"),
		isRawJSON:       native("JSON", "isRawJSON"),
		getTime:         native("Date", "prototype", "getTime"),
		setTime:         native("Date", "prototype", "setTime"),
		keys:            native("Object", "keys"),
		ownKeys:         native("Reflect", "ownKeys"),
		reflectGet:      native("Reflect", "get"),
		reflectHas:      native("Reflect", "has"),
		reflectDefine:   native("Reflect", "defineProperty"),
		reflectDelete:   native("Reflect", "deleteProperty"),
		emptyFunction:   written(0), toKey: written(1), inheritedKeys: written(2), hiddenPrototypes: written(3), watchAccess: written(4),
		addToText: written(5), assign: written(6),
	}}
}

// Lookup returns the built-in object at a path from the global one.
func Lookup(vm *goja.Runtime, path ...string) *goja.Object {
	o := vm.GlobalObject()
	for _, name := range path {
		o = o.Get(name).(*goja.Object)
	}
	return o
}

// NativeOf returns what calls v, or nil if v cannot be called.
func NativeOf(v goja.Value) Native {
	o, ok := v.(*goja.Object)
	if !ok {
		return nil
	}
	if o.ExportType() == nativeType {
		if f, ok := o.Export().(Native); ok {
			return f
		}
	}
	callable, ok := goja.AssertFunction(o) // a class or a proxy
	if !ok {
		return nil
	}
	return func(call goja.FunctionCall) goja.Value {
		result, err := callable(call.This, slices.Clone(call.Arguments)...) // a proxy can keep them
		Must(err)
		return result
	}
}

// Call calls f with no receiver.
func Call(f Native, arguments ...goja.Value) goja.Value {
	return f(goja.FunctionCall{This: goja.Undefined(), Arguments: arguments})
}

// Must throws err, if there is one.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// Function returns f as a JavaScript function with a name.
func (r *Realm) Function(name string, f Native) *goja.Object {
	function := r.VM.ToValue(f).(*goja.Object)
	Must(function.DefineDataProperty("name", r.VM.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return function
}

// Replace gives a built-in function the code that wrap makes from its own. It stays the same object.
func (r *Realm) Replace(owner *goja.Object, name string, wrap func(original Native) Native) {
	code := r.limitNesting(owner.Get(name).(*goja.Object))
	code.Call = wrap(code.Call)
}

// ReplaceConstructor is Replace for what new does with a global class.
func (r *Realm) ReplaceConstructor(class string, wrap func(original Constructor) Constructor) {
	code := r.limitNesting(Lookup(r.VM, class))
	code.Construct = wrap(code.Construct)
}

// maxNesting bounds built-ins that call built-ins, as join does for an array of arrays. goja
// counts only the calls of scripts, and a Go stack that overflows ends the process.
const maxNesting = 20_000

// limitNesting returns the code of a native function, which from now on counts towards maxNesting.
// It is nil for any other object.
func (r *Realm) limitNesting(function *goja.Object) *private.Code {
	code := private.CodeOf(function)
	if code == nil || code.Call == nil || r.counted[code] {
		return code
	}
	r.counted[code] = true
	original := code.Call
	code.Call = func(call goja.FunctionCall) goja.Value {
		r.descend()
		defer r.ascend()
		return original(call)
	}
	return code
}

func (r *Realm) descend() {
	if r.nesting >= maxNesting {
		r.Throw("RangeError", "recursion went past the limit of %d nested calls; a value may contain itself", maxNesting)
	}
	r.nesting++
}

func (r *Realm) ascend() { r.nesting-- }

// Throw throws an error of a built-in class, such as "RangeError".
func (r *Realm) Throw(class, format string, args ...any) {
	thrown, err := r.VM.New(r.VM.Get(class), r.VM.ToValue(fmt.Sprintf(format, args...)))
	Must(err)
	panic(thrown)
}

// CheckText throws if a string of this length is past the limit.
func (r *Realm) CheckText(length float64) {
	if length > float64(r.Limits.Text) {
		r.Throw("RangeError", "the text would be longer than the limit of %d characters", r.Limits.Text)
	}
}

// CheckItems throws if an array of this length is past the limit.
func (r *Realm) CheckItems(length float64) {
	if length > float64(r.Limits.Items) {
		r.Throw("RangeError", "the array would be longer than the limit of %d elements", r.Limits.Items)
	}
}

// allowInterrupt gives the runtime a chance to be interrupted, which it does not have inside Go code.
func (r *Realm) allowInterrupt() { Call(r.emptyFunction) }

// itemsOf returns what is in a list that a built-in has just made.
func itemsOf(list goja.Value) []goja.Value {
	items, _ := private.Items(list.(*goja.Object))
	return items
}

// isPlainKey reports whether goja can pass a key to and from Go, which it cannot if that is a symbol or has a lone surrogate.
func isPlainKey(key goja.Value) bool {
	text, ok := key.(goja.String)
	return ok && !strings.Contains(text.String(), replacement) || goja.IsNumber(key)
}

// property is o[key].
func (r *Realm) property(o *goja.Object, key goja.Value) goja.Value {
	if !isPlainKey(key) {
		return Call(r.reflectGet, o, key)
	}
	return orUndefined(o.Get(key.String()))
}

// define gives o an ordinary property, and reports whether it could.
func (r *Realm) define(o *goja.Object, key, v goja.Value) bool {
	if isPlainKey(key) && o.ExportType() != proxyType {
		return o.DefineDataProperty(key.String(), v, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE) == nil
	}
	descriptor := r.VM.CreateObject(nil)
	Must(descriptor.Set("value", v))
	for _, attribute := range []string{"writable", "enumerable", "configurable"} {
		Must(descriptor.Set(attribute, true))
	}
	return Call(r.reflectDefine, o, key, descriptor).ToBoolean()
}

func orUndefined(v goja.Value) goja.Value {
	if v == nil {
		return goja.Undefined()
	}
	return v
}

func isNullish(v goja.Value) bool { return goja.IsUndefined(v) || goja.IsNull(v) }

var nativeType, proxyType = reflect.TypeFor[Native](), reflect.TypeFor[goja.Proxy]()
