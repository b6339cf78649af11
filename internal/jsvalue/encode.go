package jsvalue

import (
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
)

// encoder writes values as JSON.stringify does, with BigInts as digits. Unless it is
// canonical, it leaves the spelling of what came from the event.
type encoder struct {
	*Codec
	canonical bool
	replacer  Native
	allowed   []goja.Value   // the only keys to write, if not nil
	open      []*goja.Object // the objects being written, outermost first
}

var proxyType = reflect.TypeFor[goja.Proxy]()

// member says where a value is, for toJSON and replacer functions.
type member struct {
	holder *goja.Object
	key    string
	index  int64 // 1 + the index in an array, or 0
}

func (e *encoder) keyOf(m member) goja.Value {
	if m.index > 0 {
		return e.VM.ToValue(strconv.FormatInt(m.index-1, 10))
	}
	return e.String(m.key)
}

// commit writes the script's edits into the fields of o.
func (e *encoder) commit(o *object) {
	buffer := e.encoded
	e.encoded, e.open = nil, append(e.open[:0], o.self)
	for i := range o.slots {
		s := &o.slots[i]
		if s.value == nil || s.read.holds(s.value) {
			continue
		}
		start := len(buffer)
		buffer = e.value(buffer, s.value, &s.read, member{holder: o.self, key: o.fields.KeyAt(s.position)})
		if len(buffer) == start {
			o.fields.DeleteAt(s.position)
		} else {
			o.fields.SetAt(s.position, event.JSON(event.View(buffer[start:])))
		}
	}
	e.encoded = buffer
}

// value appends nothing for a value that JSON leaves out. was, which may be nil, is
// what the event had in this place.
func (e *encoder) value(dst []byte, v goja.Value, was *origin, at member) []byte {
	if v == nil {
		v = goja.Undefined()
	}
	if o, ok := v.(*goja.Object); ok {
		if toJSON := NativeOf(o.Get("toJSON")); toJSON != nil {
			v = toJSON(goja.FunctionCall{This: o, Arguments: []goja.Value{e.keyOf(at)}})
		}
	}
	if e.replacer != nil {
		v = e.replacer(goja.FunctionCall{This: at.holder, Arguments: []goja.Value{e.keyOf(at), v}})
	}
	if o, ok := v.(*goja.Object); ok {
		return e.composite(dst, o, was)
	}
	if was != nil && e.oddSpelling && was.holds(v) {
		return was.json.Append(dst)
	}
	return e.scalar(dst, v)
}

func (e *encoder) scalar(dst []byte, v goja.Value) []byte {
	if goja.IsNumber(v) {
		return appendNumber(dst, v)
	}
	switch v := v.(type) {
	case goja.String:
		e.CheckText(float64(len(dst)) + float64(v.Length()))
		return e.appendString(dst, v)
	case *goja.Symbol:
		return dst
	}
	if goja.IsUndefined(v) {
		return dst
	}
	return append(dst, v.String()...) // null, a boolean or a BigInt
}

func appendNumber(dst []byte, v goja.Value) []byte {
	f := v.ToFloat()
	switch size := math.Abs(f); {
	case size <= 1<<53 && f == math.Trunc(f):
		return strconv.AppendInt(dst, int64(f), 10)
	case 1e-6 <= size && size < 1e21:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	case size <= math.MaxFloat64:
		return append(dst, v.String()...)
	}
	return append(dst, "null"...)
}

func (e *encoder) composite(dst []byte, o *goja.Object, was *origin) []byte {
	class := o.ClassName()
	switch class {
	case "Function":
		return dst
	case "Number":
		return e.scalar(dst, o.ToNumber())
	case "String":
		return e.scalar(dst, o.ToString())
	case "Boolean":
		return append(dst, o.String()...)
	}
	if slices.Contains(e.open, o) {
		e.Throw("TypeError", "a value contains itself, so it cannot be written as JSON")
	}
	if len(e.open) >= event.MaxDepth {
		e.Throw("RangeError", "a value is %v", event.ErrTooDeep)
	}
	e.CheckText(float64(len(dst)))
	e.open = append(e.open, o)
	if class == "Array" || o.ExportType() == proxyType && e.isArray(goja.FunctionCall{Arguments: []goja.Value{o}}).ToBoolean() {
		dst = e.array(dst, o, was)
	} else {
		dst = e.object(dst, o, was)
	}
	e.open = e.open[:len(e.open)-1]
	return dst
}

func (e *encoder) object(dst []byte, o *goja.Object, was *origin) []byte {
	var before *object
	if was != nil {
		before = was.object
	}
	lazy := before
	if lazy == nil || lazy.self != o {
		lazy = lazyObject(o)
	}
	switch {
	case lazy != nil && lazy.verbatim && !e.canonical:
		return e.editedObject(dst, lazy)
	case lazy != nil && e.replacer == nil && e.allowed == nil:
		return e.respeltObject(dst, lazy)
	case o.Prototype() == nil && e.isRawJSON(goja.FunctionCall{Arguments: []goja.Value{o}}).ToBoolean():
		return append(dst, e.Text(o.Get("rawJSON"))...)
	}
	return e.plainObject(dst, o, before)
}

func (e *encoder) plainObject(dst []byte, o *goja.Object, before *object) []byte {
	dst = append(dst, '{')
	write := func(name goja.Value) {
		key := name.String()
		v := o.Get(key)
		if v == nil { // the key has a lone surrogate, which a Go string cannot name
			v = e.reflectGet(goja.FunctionCall{Arguments: []goja.Value{o, name}})
		}
		var was *origin
		if before != nil && e.oddSpelling {
			if s := before.touched(before.find(key)); s != nil {
				was = &s.read
			}
		}
		start := len(dst)
		dst = append(e.appendString(dst, name.(goja.String)), ':')
		dst = endMember(start, len(dst), e.value(dst, v, was, member{holder: o, key: key}))
	}
	if e.allowed != nil {
		for _, name := range e.allowed {
			write(name)
		}
	} else {
		names := e.keys(goja.FunctionCall{Arguments: []goja.Value{o}}).(*goja.Object)
		for i := range length(names) {
			write(names.GetIdx(i))
		}
	}
	return closeWith(dst, '}')
}

// endMember adds a comma, or takes back the key if no value followed it.
func endMember(keyStart, valueStart int, dst []byte) []byte {
	if len(dst) == valueStart {
		return dst[:keyStart]
	}
	return append(dst, ',')
}

func closeWith(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

// editedObject copies the object's text, except where the script changed it.
func (e *encoder) editedObject(dst []byte, o *object) []byte {
	covered := false
	for i := range o.slots {
		s := &o.slots[i]
		if s.covered = s.value != nil && !s.read.holds(s.value); s.covered {
			o.fields.RemoveTwins(s.position)
			covered = true
		}
	}
	if !covered {
		return o.fields.Append(dst)
	}
	return o.fields.AppendWith(dst, edits{e, o})
}

type edits struct {
	encoder *encoder
	object  *object
}

func (d edits) Covers(position int) bool {
	s := d.object.touched(position)
	return s != nil && s.covered
}

func (d edits) AppendAt(dst []byte, position int) []byte {
	o := d.object
	s := o.touched(position)
	return d.encoder.value(dst, s.value, &s.read, member{holder: o.self, key: o.fields.KeyAt(position)})
}

// respeltObject writes a lazy object as a plain one would be, decoding only what might be spelt differently.
func (e *encoder) respeltObject(dst []byte, o *object) []byte {
	var room [32]int
	dst = append(dst, '{')
	for _, position := range o.order(room[:0]) {
		start, key := len(dst), o.fields.KeyAt(position)
		dst = append(event.AppendQuoted(dst, key), ':')
		if json := o.fields.At(position); o.touched(position) == nil && isCanonicalScalar(json) {
			dst = append(json.Append(dst), ',')
		} else if json.Kind() != event.Missing {
			dst = endMember(start, len(dst), e.value(dst, o.valueAt(position), nil, member{holder: o.self, key: key}))
		} else { // a toJSON method has deleted it
			dst = dst[:start]
		}
	}
	return closeWith(dst, '}')
}

func isCanonicalScalar(json event.Value) bool {
	switch json.Kind() {
	case event.String:
		body, escaped := json.Body()
		return !escaped || !hasOddEscape(body)
	case event.Number:
		return isCanonicalNumber(json.Text())
	case event.Null, event.Bool:
		return true
	}
	return false
}

func (e *encoder) array(dst []byte, array *goja.Object, was *origin) []byte {
	n := length(array)
	e.CheckItems(float64(n))
	var before []origin
	if was != nil {
		before = was.items
	}
	if items, ok := e.oddArrays[array]; ok && !e.canonical {
		before = items
	}
	moved := e.movedItems(array, before)
	dst = append(dst, '[')
	for i := range n {
		v := array.GetIdx(i)
		var was *origin
		if i < int64(len(before)) {
			was = &before[i]
		}
		if moved != nil && (was == nil || !was.holds(v)) {
			if key, ok := spellingKey(v); ok && len(moved[key]) > 0 {
				was, moved[key] = moved[key][0], moved[key][1:]
			}
		}
		start := len(dst)
		if dst = e.value(dst, v, was, member{holder: array, index: i + 1}); len(dst) == start {
			dst = append(dst, "null"...)
		}
		dst = append(dst, ',')
	}
	return closeWith(dst, ']')
}

// movedItems lists, by value, the scalars that have left their index, so that a sort or
// a filter does not respell them.
func (e *encoder) movedItems(array *goja.Object, before []origin) map[scalarKey][]*origin {
	if !e.oddSpelling {
		return nil
	}
	var moved map[scalarKey][]*origin
	for i := range before {
		item := &before[i]
		if key, ok := spellingKey(item.value); ok && !item.holds(array.GetIdx(int64(i))) {
			if moved == nil {
				moved = map[scalarKey][]*origin{}
			}
			moved[key] = append(moved[key], item)
		}
	}
	return moved
}

type scalarKey struct {
	number float64
	text   string
}

func spellingKey(v goja.Value) (scalarKey, bool) {
	if goja.IsNumber(v) {
		return scalarKey{number: v.ToFloat()}, true
	}
	// A longer string may be a rope, which must pass the length check before it is flattened.
	if s, ok := v.(goja.String); ok && s.Length() < keptBytes {
		return scalarKey{text: s.String()}, true
	}
	return scalarKey{}, false
}
