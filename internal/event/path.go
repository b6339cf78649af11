package event

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Path leads to a value inside an event: `a.b`, `$.rows[0]['a.b']`.
type Path struct {
	text  string
	steps []step
}

type step struct {
	key   string
	index int // into an array, or -1 for a key
}

var pathStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?s:\.([^.\[]+)|\.?\[(\d{1,9})\]|\.?\['((?:[^'\\]|\\.)*)'\]|\.?\["((?:[^"\\]|\\.)*)"\])`)
})

var unescapeKey = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`)

// ParsePath reads a dotted path with an optional `$.`, `[0]` and `['a.b']`.
func ParsePath(text string) (Path, error) {
	rest := "." + text
	if strings.HasPrefix(text, "$.") || strings.HasPrefix(text, "$[") {
		rest = text[1:]
	}
	p := Path{text: text}
	for rest != "" {
		m := pathStep().FindStringSubmatch(rest)
		if m == nil {
			return Path{}, fmt.Errorf("%q is not a path such as a.b[0]; a field of just that name is written %s", text, QuoteKey(text))
		}
		if index, err := strconv.Atoi(m[2]); err == nil {
			p.steps = append(p.steps, step{index: index})
		} else {
			p.steps = append(p.steps, step{key: m[1] + unescapeKey.Replace(m[3]+m[4]), index: -1})
		}
		rest = rest[len(m[0]):]
	}
	if p.steps[0].index >= 0 {
		return Path{}, fmt.Errorf("%q starts with an index, but an event is an object", text)
	}
	return p, nil
}

// QuoteKey returns the path step that stands for exactly this key: the key itself, or `['key']`.
func QuoteKey(key string) string {
	if key != "" && key != "$" && !strings.ContainsAny(key, ".[") {
		return key
	}
	return "['" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(key) + "']"
}

// String returns the path as it was typed.
func (p Path) String() string { return p.text }

// Key returns the top-level key that the path is, if it goes no deeper.
func (p Path) Key() (string, bool) { return p.steps[0].key, len(p.steps) == 1 }

// isFlatKey reports whether the path names a top-level key with dots in it, as ECS
// ("log.level") and table headers have, and nothing nested.
func (p Path) isFlatKey(o *Object) bool {
	return len(p.steps) > 1 && o.Find(p.text) >= 0 && p.getNested(o).Kind() == Missing
}

// Get returns the value at the path, which is Missing if there is none.
func (p Path) Get(o *Object) Value {
	if len(p.steps) == 1 {
		return o.Get(p.steps[0].key)
	}
	if p.isFlatKey(o) {
		return o.Get(p.text)
	}
	return p.getNested(o)
}

func (p Path) getNested(o *Object) Value {
	v := o.Get(p.steps[0].key)
	for _, s := range p.steps[1:] {
		v = s.get(v)
	}
	return v
}

// nested recycles the indexes that paths make on their way down.
var nested = sync.Pool{New: func() any { return new(Object) }}

// get leaves only arrays to gjson, which takes the first of a repeated key.
func (s step) get(v Value) Value {
	if s.index < 0 && v.Kind() == Map {
		o := nested.Get().(*Object)
		defer nested.Put(o)
		o.Open(v)
		return o.Get(s.key)
	}
	if s.index >= 0 && v.Kind() == Array {
		return JSON(gjson.Get(v.data, strconv.Itoa(s.index)).Raw)
	}
	return Value{}
}

// Open makes o the object that v holds, or empty if v is of another kind.
func (o *Object) Open(v Value) {
	if v.Kind() == Map {
		o.Load(v.data)
	} else {
		o.Reset()
	}
}

// Set puts v at the path and creates missing parents. It changes nothing, and fails,
// if that would overwrite a parent or leave a hole in an array.
func (p Path) Set(o *Object, v Value) error {
	if p.isFlatKey(o) {
		o.Set(p.text, v)
		return nil
	}
	key := p.steps[0].key
	if len(p.steps) > 1 {
		var err error
		if v, err = with(o.Get(key), p.steps[1:], v); err != nil {
			return fmt.Errorf("cannot write %s: %w", p.text, err)
		}
	}
	o.Set(key, v)
	return nil
}

// with returns a copy of parent that has v at the end of steps.
func with(parent Value, steps []step, v Value) (Value, error) {
	if len(steps) == 0 {
		return v, nil
	}
	s, kind := steps[0], parent.Kind()
	child, err := with(s.get(parent), steps[1:], v)
	if err != nil {
		return Value{}, err
	}
	empty := kind == Missing || kind == Null
	out := make([]byte, 0, len(parent.data)+len(s.key)+len(child.data)+8)
	if s.index < 0 {
		if kind != Map && !empty {
			return Value{}, errors.New("a parent is not an object")
		}
		o := nested.Get().(*Object)
		defer nested.Put(o)
		o.Open(parent)
		o.Set(s.key, child)
		return JSON(View(o.Append(out))), nil
	}
	items := slices.Collect(parent.Items())
	if kind != Array && !empty || s.index > len(items) {
		return Value{}, errors.New("a parent is not an array of that length")
	}
	items = slices.Replace(items, s.index, min(s.index+1, len(items)), child)
	separator := byte('[')
	for _, item := range items {
		out, separator = item.Append(append(out, separator)), ','
	}
	return JSON(View(append(out, ']'))), nil
}
