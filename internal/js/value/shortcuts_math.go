package value

import (
	"math"

	"github.com/dop251/goja"
)

// mathShortcuts allocate nothing for an integer, where goja does for each that it reads or returns.
type mathShortcuts struct{ *Heap }

func (s mathShortcuts) all() map[string]shortcut {
	return map[string]shortcut{
		"floor": s.floor,
		"imul":  s.ofIntegers(func(a, b int64) int64 { return int64(int32(a) * int32(b)) }),
		"max":   s.ofIntegers(func(a, b int64) int64 { return max(a, b) }),
		"min":   s.ofIntegers(func(a, b int64) int64 { return min(a, b) }),
	}
}

func (s mathShortcuts) floor(_ goja.Value, args Args) goja.Value {
	if v := args.At(0); goja.IsNumber(v) {
		if f := v.ToFloat(); f > 0 && f < 1<<53 {
			return s.Int(int64(math.Floor(f)))
		}
	}
	return nil
}

func (s mathShortcuts) ofIntegers(operation func(a, b int64) int64) shortcut {
	return func(_ goja.Value, args Args) goja.Value {
		a, aOK := s.integers.unbox(args.At(0))
		b, bOK := s.integers.unbox(args.At(1))
		if aOK && bOK && len(args) == 2 {
			return s.Int(operation(a, b))
		}
		return nil
	}
}
