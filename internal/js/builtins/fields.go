package builtins

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/value"
	"github.com/restamp/restamp/internal/parse/fields"
)

const (
	selectType  = "(object: unknown, ...paths: string[]): Record<string, any> | null"
	reshapeType = "(object: unknown, separator?: string): Record<string, any> | null"
)

var fieldEntries = []Entry{
	{
		Name: "C.Fields.remove",
		Type: selectType,
		Doc: "Deletes the fields at some dotted paths from an object, and returns that object. `*` matches any text within one key. " +
			"A path also matches a key that has dots in it, and an array's indexes are its keys: `items.*.token`. The rest is kept byte for byte.",
		Examples: []Example{
			{`C.Fields.remove({debug_a: 1, user: {tax_id: 2, name: 'ana'}}, 'debug_*', 'user.*_id')`, `{"user":{"name":"ana"}}`},
		},
		Checks: Checks{"paths": notEmpty},
		call:   func(env *Env, args value.Args) goja.Value { return env.selectFields(args, false) },
	},
	{
		Name: "C.Fields.keep",
		Type: selectType,
		Doc:  "Deletes all but the fields at some paths from an object, and returns that object. Paths are as in `C.Fields.remove`. A parent in which nothing matches is deleted too.",
		Examples: []Example{
			{`C.Fields.keep({ts: 1, a: 2, user: {pw: 'x', name: 'ana'}}, 'ts', 'user.name')`, `{"ts":1,"user":{"name":"ana"}}`},
		},
		Checks: Checks{"paths": notEmpty},
		call:   func(env *Env, args value.Args) goja.Value { return env.selectFields(args, true) },
	},
	{
		Name: "C.Fields.flatten",
		Type: reshapeType,
		Doc: "Gives a new object with no nested ones, whose keys are paths. `separator` is a dot by default. " +
			"Arrays and empty objects stay values, and values keep their spelling. Keys that collide throw.",
		Examples: []Example{{`C.Fields.flatten({a: {b: 1, c: [2]}, d: {}})`, `{"a.b":1,"a.c":[2],"d":{}}`}},
		Checks:   Checks{"separator": notEmpty},
		call:     flatten,
	},
	{
		Name: "C.Fields.unflatten",
		Type: reshapeType,
		Doc: "Gives a new object in which keys are split at `separator`, a dot by default, and nested. " +
			"A separator that opens or ends a key is part of its name. Keys that collide throw.",
		Examples: []Example{{`C.Fields.unflatten({user_id: 1, user_name: 'ana', _raw: 'x'}, '_')`, `{"user":{"id":1,"name":"ana"},"_raw":"x"}`}},
		Checks:   Checks{"separator": notEmpty},
		call:     unflatten,
	},
}

func (env *Env) selectFields(args value.Args, keep bool) goja.Value {
	var room [8]string
	paths := room[:0]
	for _, v := range args[min(1, len(args)):] {
		path, ok := env.stringText(v)
		if !ok {
			env.Throw("TypeError", "paths must be strings; spread an array of them with ...")
		}
		env.refuse(BadArgument("paths", notEmpty(path)))
		paths = fields.AppendPath(paths, path)
	}
	object := args.At(0) // a getter may run, which would overwrite args
	if _, ok := object.(*goja.Object); !ok {
		return goja.Null()
	}
	env.selectIn(object, paths, keep)
	return object
}

// selectIn deletes from v what the paths match or, to keep, what they do not. It reports whether any field is left.
func (env *Env) selectIn(v goja.Value, paths []string, keep bool) (remains bool) {
	if list := asArray(v); list != nil {
		return env.selectItems(list, paths, keep)
	}
	o := asObject(v)
	if o == nil {
		return false
	}
	env.Members(o, func(key string, _ event.Value) {
		if env.survives(key, func() goja.Value { return env.Member(o, key) }, paths, keep) {
			remains = true
		} else {
			env.DeleteMember(o, key)
		}
	})
	return remains
}

// selectItems closes the gaps that it makes.
func (env *Env) selectItems(list *goja.Object, paths []string, keep bool) (remains bool) {
	length, kept := env.lengthOf(list), int64(0)
	for i := range length {
		if !env.survives(strconv.FormatInt(i, 10), func() goja.Value { return list.GetIdx(i) }, paths, keep) {
			env.Writable(list)
			continue
		}
		if kept < i {
			value.Must(list.Set(strconv.FormatInt(kept, 10), list.GetIdx(i)))
		}
		kept++
	}
	if kept < length {
		value.Must(list.Set("length", kept))
	}
	return kept > 0
}

// survives reads a field only if a path leads through it.
func (env *Env) survives(key string, read func() goja.Value, paths []string, keep bool) bool {
	ends, below := fields.Match(paths, key, nil)
	if ends || len(below) == 0 {
		return ends == keep
	}
	return env.selectIn(read(), below, keep) || !keep
}
