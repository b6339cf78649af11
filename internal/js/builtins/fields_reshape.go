package builtins

import (
	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/value"
	"github.com/restamp/restamp/internal/parse/fields"
)

// A leaf is a value that is carried into a new object: as JSON, if no script has touched it.
type leaf struct {
	key  string
	json event.Value
	held goja.Value
}

// newObject returns an object with the leaves that each passes to add. No key may come twice.
func (env *Env) newObject(each func(add func(leaf))) *goja.Object {
	var held []leaf
	o := env.Record(func(into *event.Object) bool {
		each(func(l leaf) {
			if into.Find(l.key) >= 0 {
				env.refuse(fields.ErrCollision)
			}
			if l.held != nil {
				l.json, held = event.JSON("null"), append(held, l)
			}
			into.Add(l.key, l.json)
		})
		return true
	})
	for _, l := range held {
		env.SetMember(o, l.key, l.held)
	}
	return o
}

// A walk goes through nested objects, which may be circular, or shared so that they multiply.
type walk struct {
	*Env
	separator   string
	depth, size int
}

func (env *Env) newWalk(separator goja.Value) *walk {
	return &walk{Env: env, separator: env.setting(separator, "separator", ".", notEmpty)}
}

// members visits each field of o, with the object that it holds, or nil if it is a leaf.
func (w *walk) members(o *goja.Object, prefix string, visit func(l leaf, nested *goja.Object)) (count int) {
	const bytesPerField = 64 // about what one takes in memory
	w.depth++
	if w.depth > event.MaxDepth {
		w.Throw("RangeError", "the object contains itself, or is %v", event.ErrTooDeep)
	}
	w.Members(o, func(key string, json event.Value) {
		count++
		w.size += len(prefix) + len(key) + bytesPerField
		w.CheckText(float64(w.size))
		l := leaf{key: prefix + key, json: json}
		if kind := json.Kind(); kind == event.Missing || kind == event.Map {
			l.held = w.Member(o, key)
		}
		nested := asObject(l.held)
		if nested != nil && value.NativeOf(nested.Get("toJSON")) != nil {
			nested = nil // it is written as something else, as a URL is
		}
		visit(l, nested)
	})
	w.depth--
	return count
}

func flatten(env *Env, args value.Args) goja.Value {
	w, o := env.newWalk(args.At(1)), asObject(args.At(0))
	if o == nil {
		return goja.Null()
	}
	return env.newObject(func(add func(leaf)) { w.flatten(o, "", add) })
}

func (w *walk) flatten(o *goja.Object, prefix string, add func(leaf)) (count int) {
	return w.members(o, prefix, func(l leaf, nested *goja.Object) {
		if nested == nil || w.flatten(nested, l.key+w.separator, add) == 0 {
			add(l)
		}
	})
}

func unflatten(env *Env, args value.Args) goja.Value {
	w, o := env.newWalk(args.At(1)), asObject(args.At(0))
	if o == nil {
		return goja.Null()
	}
	var tree fields.Tree[leaf]
	w.plant(o, &tree)
	return env.objectOf(&tree)
}

func (w *walk) plant(o *goja.Object, tree *fields.Tree[leaf]) {
	w.members(o, "", func(l leaf, nested *goja.Object) {
		if nested == nil {
			w.refuse(tree.Add(l.key, w.separator, l))
			return
		}
		branch, err := tree.Branch(l.key, w.separator)
		w.refuse(err)
		branch.Keep()
		w.plant(nested, branch)
	})
}

func (env *Env) objectOf(tree *fields.Tree[leaf]) *goja.Object {
	return env.newObject(func(add func(leaf)) {
		for _, child := range tree.Children {
			l := child.Leaf
			if !child.IsLeaf {
				l.held = env.objectOf(child)
			}
			l.key = child.Key
			add(l)
		}
	})
}
