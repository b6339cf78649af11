package value

import (
	"encoding/binary"
	"reflect"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/private"
)

// Runtime.ToValue allocates twice for a string or a number: once for its `any` argument
// and once for the Value. Those were a quarter of a typical script's time. A Value is an
// interface holding a plain Go string or int64, so one can instead point into a slab
// that serves many. Slabs are never reused, so the values are as immutable as any other.

// boxer makes Values of one of goja's types, whose underlying type is T.
type boxer[T string | int64 | []uint16] struct {
	vm      *goja.Runtime
	methods unsafe.Pointer // nil if this version of goja holds T in some other way
	slab    []T
	size    int
}

func newBoxer[T string | int64 | []uint16](vm *goja.Runtime, sample goja.Value, size int) boxer[T] {
	b := boxer[T]{vm: vm, size: size}
	if held := reflect.TypeOf(sample); held.Kind() == reflect.TypeFor[T]().Kind() && held.ConvertibleTo(reflect.TypeFor[T]()) {
		b.methods = private.WordsOf(&sample).Methods
	}
	return b
}

func (b *boxer[T]) box(content T) (v goja.Value) {
	if b.methods == nil {
		return b.vm.ToValue(content)
	}
	if len(b.slab) == cap(b.slab) {
		b.slab = make([]T, 0, b.size)
	}
	b.slab = append(b.slab, content)
	*private.WordsOf(&v) = private.Words{Methods: b.methods, Data: unsafe.Pointer(&b.slab[len(b.slab)-1])}
	return v
}

// unbox returns the content of v, if it is of the boxer's type.
func (b *boxer[T]) unbox(v goja.Value) (content T, ok bool) {
	if words := private.WordsOf(&v); v != nil && words.Methods == b.methods {
		return *(*T)(words.Data), true
	}
	return content, false
}

// boxes makes a runtime's strings and integers.
type boxes struct {
	ascii    boxer[string]
	integers boxer[int64]
	wide     boxer[[]uint16] // only unboxes; the first unit is a byte-order mark
	text     []byte
	textSize int
	sawLong  bool // see releaseLongText
}

// newBoxes makes no slabs if values are retained, since one value would keep a whole slab alive.
func newBoxes(vm *goja.Runtime, retains bool) boxes {
	b := boxes{
		ascii:    newBoxer[string](vm, vm.ToValue("a"), 1),
		integers: newBoxer[int64](vm, vm.ToValue(1), 1),
		wide:     newBoxer[[]uint16](vm, goja.StringFromUTF16([]uint16{'é'}), 0),
	}
	if !retains {
		b.ascii.size, b.integers.size, b.textSize = 32, 128, 4096
	}
	return b
}

// Int returns a JavaScript number. n is within ±2^53.
func (b *boxes) Int(n int64) (v goja.Value) {
	if uint64(n) < uint64(len(smallIntegers)) && b.integers.methods != nil {
		*private.WordsOf(&v) = private.Words{Methods: b.integers.methods, Data: unsafe.Pointer(&smallIntegers[n])}
		return v
	}
	return b.integers.box(n)
}

// smallIntegers serve most lengths, indexes and characters.
var smallIntegers = func() (all [256]int64) {
	for i := range all {
		all[i] = int64(i)
	}
	return all
}()

// ASCII returns the content of v, if v is a string that goja is holding as flat ASCII.
func (b *boxes) ASCII(v goja.Value) (string, bool) {
	if text, ok := b.ascii.unbox(v); ok {
		b.noteLength(text)
		return text, true
	}
	return private.KeyText(v)
}

// Substring returns a JavaScript string for a part of what ASCII returned.
func (b *boxes) Substring(part string) goja.Value {
	b.noteLength(part)
	return b.ascii.box(part)
}

func (b *boxes) noteLength(text string) {
	if len(text) > longJSON {
		b.sawLong = true
	}
}

// releaseLongText leaves a slab that may hold part of a long string, which would otherwise stay through the next events.
func (b *boxes) releaseLongText() {
	if b.sawLong {
		b.ascii.slab, b.sawLong = nil, false
	}
}

func (b *boxes) clone(text string) string {
	if len(text) > b.textSize/4 {
		return strings.Clone(text)
	}
	if len(text) > cap(b.text)-len(b.text) {
		b.text = make([]byte, 0, b.textSize)
	}
	start := len(b.text)
	b.text = append(b.text, text...)
	return event.View(b.text[start:])
}

func isASCII(text string) bool {
	all := unsafe.Slice(unsafe.StringData(text), len(text))
	var seen uint64
	if len(all) >= 8 { // the last word overlaps the one before
		seen = binary.LittleEndian.Uint64(all[len(all)-8:])
		for ; len(all) > 8; all = all[8:] {
			seen |= binary.LittleEndian.Uint64(all)
		}
	} else {
		for _, c := range all {
			seen |= uint64(c)
		}
	}
	return seen&(0x0101010101010101*utf8.RuneSelf) == 0
}
