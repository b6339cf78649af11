package value

import (
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/private"
	"github.com/restamp/restamp/timelib"
)

// encoder writes values as JSON.stringify does, with BigInts as digits. Unless it is
// canonical, it leaves the spelling of what came from the event.
type encoder struct {
	*Codec
	canonical bool
	replacer  Native
	allowed   []goja.Value   // the only keys to write, if not nil
	open      []*goja.Object // the objects being written, outermost first
	deepest   int
}

var bigIntType = reflect.TypeFor[*big.Int]()

// member says where a value is, for toJSON and replacer functions.
type member struct {
	holder *goja.Object
	key    string
	index  int // 1 + the index in an array, or 0
}

func (e *encoder) keyOf(m member) goja.Value {
	if m.index > 0 {
		return e.VM.ToValue(strconv.Itoa(m.index - 1))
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
		if text, ok := e.ASCII(s.value); ok && len(text) <= keptBytes {
			o.fields.SetAt(s.position, event.Text(text))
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
	if _, isObject := v.(*goja.Object); !isObject && e.replacer == nil && !e.unusualSpelling && !goja.IsBigInt(v) {
		return e.scalar(dst, v)
	}
	if t, ok := e.plainDate(v); ok && e.replacer == nil {
		return append(timelib.AppendISO(append(dst, '"'), t), '"')
	}
	if e.mayHaveToJSON(v) {
		if toJSON := NativeOf(e.member(v, "toJSON")); toJSON != nil {
			v = orUndefined(toJSON(goja.FunctionCall{This: v, Arguments: []goja.Value{e.keyOf(at)}}))
		}
	}
	if e.replacer != nil {
		v = orUndefined(e.replacer(goja.FunctionCall{This: at.holder, Arguments: []goja.Value{e.keyOf(at), v}}))
	}
	if o, ok := v.(*goja.Object); ok {
		return e.composite(dst, o, was)
	}
	if was != nil && e.unusualSpelling && was.holds(v) {
		return was.json.Append(dst)
	}
	return e.scalar(dst, v)
}

// plainDate returns the time of a valid Date whose toJSON is sure to be the built-in one.
func (e *encoder) plainDate(v goja.Value) (time.Time, bool) {
	o, _ := v.(*goja.Object)
	if private.Millis(v) == nil || !e.pristine || o.Prototype() != e.datePrototype || !private.IsBare(o) {
		return time.Time{}, false
	}
	return e.TimeOf(o)
}

// mayHaveToJSON spares a light value the search of its prototypes, unless a module has changed them.
func (e *encoder) mayHaveToJSON(v goja.Value) bool {
	if o := lightObject(v); o != nil && e.pristine {
		return o.written && o.Has("toJSON") // JSON holds no function
	}
	if _, ok := v.(*goja.Object); ok {
		return !e.pristine || lightArray(v) == nil
	}
	return goja.IsBigInt(v)
}

func (e *encoder) scalar(dst []byte, v goja.Value) []byte {
	if text, ok := e.ASCII(v); ok {
		e.CheckText(float64(len(dst) + len(text)))
		return event.AppendQuoted(dst, text)
	}
	if n, ok := e.integers.unbox(v); ok {
		return strconv.AppendInt(dst, n, 10)
	}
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
	switch o.ClassName() {
	case "Function":
		return dst
	case "Number":
		return e.scalar(dst, o.ToNumber())
	case "String":
		return e.scalar(dst, e.ToString(o))
	case "Boolean":
		return strconv.AppendBool(dst, o.Export() == true)
	}
	if o.ExportType() == bigIntType {
		return o.Export().(*big.Int).Append(dst, 10)
	}
	if slices.Contains(e.open, o) {
		e.Throw("TypeError", "a value contains itself, so it cannot be written as JSON")
	}
	if len(e.open) >= event.MaxDepth {
		e.Throw("RangeError", "a value is %v", event.ErrTooDeep)
	}
	e.CheckText(float64(len(dst)))
	e.open = append(e.open, o)
	e.deepest = max(e.deepest, len(e.open))
	if e.isAnArray(o) {
		dst = e.array(dst, o, was)
	} else {
		dst = e.object(dst, o, was)
	}
	e.open = e.open[:len(e.open)-1]
	return dst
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
