package builtins

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/value"
)

var eventEntries = []Entry{
	{
		Name: "drop",
		Type: "(): void",
		Doc:  "Leaves this event out of the output. The script goes on, so write `return drop()` to end it too. Emitted events are still written.",
		Examples: []Example{
			{`__e.level === 'DEBUG' ? drop() : 'kept'`, `"kept"`},
		},
		call: func(env *Env, _ value.Args) goja.Value {
			env.Dropped = true
			return goja.Undefined()
		},
	},
	{
		Name: "emit",
		Type: "(event: object): void",
		Doc:  "Adds an event after this one, as the object is at that moment. In a pipeline it goes through the steps that follow.",
		Examples: []Example{
			{`['a', 'b'].forEach((item) => emit({item}))`, `undefined`},
		},
		call: func(env *Env, args value.Args) goja.Value {
			text, err := env.Event(args.At(0))
			if err != nil {
				env.Throw("TypeError", "emit: %v", err)
			}
			meta := env.currentMeta()
			env.Emitted, env.meta.Emitted = append(env.Emitted, text), append(env.meta.Emitted, meta)
			return goja.Undefined()
		},
	},
	{
		Name: "C.vars",
		Type: "Readonly<Record<string, string | undefined>>",
		Doc:  "The values given with `--var KEY=VALUE`, as strings.",
		Examples: []Example{
			{`C.vars.region ?? 'eu'`, `"eu"`},
		},
		define: func(env *Env, owner *goja.Object, name string) {
			vars := env.VM.NewObject()
			for _, key := range slices.Sorted(maps.Keys(env.Vars)) {
				constant(vars, key, env.String(env.Vars[key]))
			}
			env.seal(vars)
			constant(owner, name, vars)
		},
	},
	{
		Name: "C.state",
		Type: "Record<string, any>",
		Doc: "A plain object that lasts from one event to the next. A script that mentions `C.state`, spelt just so, " +
			"runs on one worker and sees events in input order. Its changes are not undone when an event fails.",
		Examples: []Example{
			{`C.state.count = (C.state.count ?? 0) + 1`, `1`},
		},
		define: func(env *Env, owner *goja.Object, name string) {
			if env.Stateful {
				value.Must(owner.DefineDataProperty(name, env.VM.NewObject(), goja.FLAG_TRUE, goja.FLAG_FALSE, goja.FLAG_FALSE))
				return
			}
			env.getter(owner, name, func(goja.FunctionCall) goja.Value {
				panic(env.VM.NewTypeError("write C.state in just those words, so that the script is run on one worker"))
			})
		},
	},
	{
		Name: "C.source",
		Type: "{ readonly file: string; readonly line: number; readonly time: Date | null }",
		Doc: "Where the event came from: the name of its file, the line on which it starts, and when it happened. " +
			"The `time` is found in the event as it came, and read in the light of the events around it; it is `null` if there is none.",
		Examples: []Example{
			{`C.source.line`, `1`},
			{`C.source.time`, `null`},
		},
		define: func(env *Env, owner *goja.Object, name string) {
			env.getter(owner, name, func(goja.FunctionCall) goja.Value {
				return env.VM.NewDynamicObject(&source{env.String(env.Source.File), env.Int(int64(env.Source.Line)), env.eventTime()})
			})
		},
	},
}

func (env *Env) getter(owner *goja.Object, name string, get value.Native) {
	value.Must(owner.DefineAccessorProperty(name, env.Function(name, get), nil, goja.FLAG_FALSE, goja.FLAG_FALSE))
}

// source is a read-only object that is cheaper to make than an ordinary one.
type source struct{ file, line, time goja.Value }

func (s *source) Get(key string) goja.Value {
	switch key {
	case "file":
		return s.file
	case "line":
		return s.line
	case "time":
		return s.time
	}
	return nil
}

func (s *source) Has(key string) bool       { return s.Get(key) != nil }
func (*source) Keys() []string              { return []string{"file", "line", "time"} }
func (*source) Set(string, goja.Value) bool { return false }
func (*source) Delete(string) bool          { return false }

// eventTime is not read for a script that is known to have no use for it.
func (env *Env) eventTime() goja.Value {
	if env.UsesEventTime && env.Series.Time != nil {
		if t, ok := env.Series.Time(); ok {
			return env.Date(t)
		}
	}
	return goja.Null()
}
