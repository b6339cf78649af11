package value

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/private"
)

// freezer keeps built-ins from changing, so that nothing of one event reaches the next through them.
type freezer struct {
	frozen    map[*goja.Object]bool
	counted   map[*private.Code]bool       // see limitNesting
	overrides map[propertyKey]*goja.Object // see override
	variables map[variable]bool
	reflected *reflectedSet // the innermost

	// relied holds the built-ins that fast paths stand in for, while modules load.
	relied  map[*goja.Object]bool
	patched bool
	pending []*goja.Object // see FreezeWhenLoaded
	loaded  bool
}

type propertyKey struct {
	name   string
	symbol *goja.Symbol
}

// variable is a property that stays as it is, with all that it holds.
type variable struct {
	owner *goja.Object
	name  string
}

func newFreezer() freezer {
	const builtins = 1024
	return freezer{
		frozen: make(map[*goja.Object]bool, builtins), counted: make(map[*private.Code]bool, builtins),
		overrides: make(map[propertyKey]*goja.Object, builtins/2), variables: map[variable]bool{},
	}
}

// Exempt leaves a property, and whatever it holds, out of the freezing.
func (r *Realm) Exempt(owner *goja.Object, name string) { r.variables[variable{owner, name}] = true }

// reliedClasses are those whose own properties, or whose prototype's, fast paths take for granted.
var reliedClasses = []string{"Object", "Array", "String", "RegExp", "Date", "Set", "Map", "Iterator"}

// Load runs a script's modules, which may add polyfills, and then freezes the built-ins.
// Globals that the modules add are their own variables.
func (r *Realm) Load(modules func()) {
	global, hidden := r.VM.GlobalObject(), itemsOf(Call(r.hiddenPrototypes))
	r.relied = map[*goja.Object]bool{}
	for _, v := range hidden {
		r.relied[v.(*goja.Object).Prototype()] = true
	}
	for _, class := range reliedClasses {
		r.relied[Lookup(r.VM, class)], r.relied[Lookup(r.VM, class, "prototype")] = true, true
	}
	builtins := map[string]bool{}
	for _, name := range global.GetOwnPropertyNames() {
		builtins[name] = true
	}

	modules()

	for _, name := range global.GetOwnPropertyNames() {
		if !builtins[name] {
			r.Exempt(global, name)
		}
	}
	for _, class := range reliedClasses {
		now, _ := global.Get(class).(*goja.Object)
		r.patched = r.patched || !r.relied[now]
	}
	r.Freeze(global)
	for _, v := range hidden {
		r.Freeze(v.(*goja.Object).Prototype())
	}
	for _, o := range r.pending {
		r.Freeze(o)
	}
	private.Settle(r.objectPrototype)
	r.relied, r.pending, r.loaded, r.pristine = nil, nil, true, !r.patched
}

// FreezeWhenLoaded is Freeze for a built-in that is made late. Modules that are still loading may yet change it.
func (r *Realm) FreezeWhenLoaded(v goja.Value) {
	o, _ := v.(*goja.Object)
	if r.loaded {
		r.Freeze(o)
	} else {
		r.pending = append(r.pending, o)
	}
}

// Freeze keeps o from changing, with its prototype and all that its properties hold. Objects
// that inherit from it can still be given properties of the same names.
func (r *Realm) Freeze(o *goja.Object) {
	if o == nil || r.frozen[o] || o.ExportType() == proxyType || private.DynamicObject(o) != nil || private.DynamicArray(o) != nil {
		return
	}
	r.frozen[o] = true
	r.limitNesting(o)
	for property := range private.Properties(o) {
		if r.variables[variable{o, property.Name}] {
			continue
		}
		var onAssign *goja.Object
		if property.Writable() {
			onAssign = r.override(propertyKey{property.Name, property.Symbol})
		}
		property.Freeze(o, onAssign)
		for _, inner := range property.Objects() {
			r.Freeze(inner)
		}
	}
	private.PreventExtensions(o)
	r.Freeze(o.Prototype())
}

// FreezeOnce is Freeze for an object that may soon be garbage, such as one that is cached.
func (r *Realm) FreezeOnce(o *goja.Object) {
	for property := range private.Properties(o) {
		if inner := property.Objects()[0]; inner != nil {
			r.FreezeOnce(inner)
		}
		property.Freeze(o, nil)
	}
	private.PreventExtensions(o)
}

// override returns what an assignment does when it meets a frozen property. A plain
// freeze would also stop `this.name = …` in a subclass of Error, and `counts['constructor'] = 1`.
func (r *Realm) override(key propertyKey) *goja.Object {
	if r.overrides[key] == nil {
		r.overrides[key] = r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			name := goja.Value(key.symbol)
			if key.symbol == nil {
				name = r.VM.ToValue(key.name)
			}
			o, ok := call.This.(*goja.Object)
			switch asked := r.reflected; {
			case ok && r.define(o, name, call.Argument(0)):
			case asked != nil && asked.receiver.SameAs(call.This) && asked.key.SameAs(name):
				asked.refused = true
			default:
				r.Throw("TypeError", "Cannot assign to read only property '%s'", name)
			}
			return nil
		}).(*goja.Object)
	}
	return r.overrides[key]
}

// reflectedSet is a call to Reflect.set, which answers false where an assignment throws.
type reflectedSet struct {
	receiver, key goja.Value
	refused       bool
}

func (r *Realm) answerRefusal(set Native) Native {
	return func(call goja.FunctionCall) goja.Value {
		if _, converts := call.Argument(1).(*goja.Object); converts {
			call.Arguments = slices.Replace(slices.Clone(call.Arguments), 1, 2, Call(r.toKey, call.Arguments[1]))
		}
		outer, asked := r.reflected, &reflectedSet{receiver: call.Argument(0), key: call.Argument(1)}
		if len(call.Arguments) > 3 {
			asked.receiver = call.Arguments[3]
		}
		r.reflected = asked
		defer func() { r.reflected = outer }()
		return r.VM.ToValue(set(call).ToBoolean() && !asked.refused)
	}
}

// Lazy defines a built-in that is made, and frozen, when it is first used. While the
// modules load, one of them may assign another in its place.
func (r *Realm) Lazy(owner *goja.Object, name string, create func() goja.Value) {
	var made goja.Value
	get := func(goja.FunctionCall) goja.Value {
		if made == nil {
			made = create()
			r.FreezeWhenLoaded(made)
		}
		return made
	}
	set := func(call goja.FunctionCall) goja.Value {
		if r.loaded {
			r.Throw("TypeError", "Cannot assign to read only property '%s'", name)
		}
		made = call.Argument(0)
		r.FreezeWhenLoaded(made)
		return nil
	}
	Must(owner.DefineAccessorProperty(name, r.Function(name, get), r.Function(name, set), goja.FLAG_TRUE, goja.FLAG_FALSE))
}
