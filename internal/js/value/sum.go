package value

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
)

// longestCopied is the length past which strings are left to goja, which joins them without copying.
const longestCopied = 256

// sum makes a helper that joins its arguments. Short ASCII and integers need no memory but the result's.
// toPrimitive converts an object, which + and a template do differently.
func (t *Texts) sum(toPrimitive func(goja.Value) goja.Value) Native {
	var buffer [longestCopied]byte
	return func(call goja.FunctionCall) goja.Value {
		joined := buffer[:0]
		for _, v := range call.Arguments {
			if text, ok := t.ASCII(v); ok && len(joined)+len(text) <= longestCopied {
				joined = append(joined, text...)
			} else if n, ok := t.integers.unbox(v); ok {
				joined = strconv.AppendInt(joined, n, 10)
			} else {
				return t.sumAny(call.Arguments, toPrimitive)
			}
		}
		return t.Substring(t.clone(event.View(joined)))
	}
}

func (t *Texts) sumAny(args Args, toPrimitive func(goja.Value) goja.Value) goja.Value {
	var joined goja.String
	for _, v := range args {
		if _, ok := v.(*goja.Object); ok {
			v = toPrimitive(v)
		}
		switch text := t.ToString(v); {
		case joined == nil || joined.Length() == 0:
			joined = text
		case text.Length() > 0:
			joined = joined.Concat(text)
		}
		t.CheckText(float64(joined.Length()))
	}
	return joined
}
