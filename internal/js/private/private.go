// Package private reaches the few unexported fields of goja's objects for which it has no
// API: it makes a dynamic object ordinary in place, swaps the Go code of a built-in, freezes
// properties that can still be overridden, and spares keys and iterators their allocations.
//
// Each struct here mirrors one of goja's. [Check] compares them field by field, so a version
// of goja that is laid out otherwise is refused before any is used.
package private

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// Words is how Go lays out an interface: a goja.Value, or the one that a goja.Object opens with.
type Words struct{ Methods, Data unsafe.Pointer }

type object struct {
	self           Words
	_, weakMapRefs unsafe.Pointer
}

func implementationOf(o *goja.Object) *Words { return &(*object)(unsafe.Pointer(o)).self }

// WordsOf lets v be read and written without an allocation.
func WordsOf(v *goja.Value) *Words { return (*Words)(unsafe.Pointer(v)) }

// baseObject opens every ordinary object.
type baseObject struct {
	class                           string
	val, prototype                  *goja.Object
	extensible                      bool
	values                          map[unistring.String]goja.Value
	propNames                       []unistring.String
	lastSortedPropLen, idxPropCount int
	symValues                       *orderedMap
	privateElements                 unsafe.Pointer
}

type orderedMap struct {
	_, _      unsafe.Pointer
	iterFirst *mapEntry
}

type mapEntry struct {
	key, value  goja.Value
	_, iterNext *mapEntry
}

type valueProperty struct {
	value                                        goja.Value
	writable, configurable, enumerable, accessor bool
	getterFunc, setterFunc                       *goja.Object
}

type arrayObject struct {
	baseObject               baseObject
	values                   []goja.Value
	length                   uint32
	objCount, propValueCount int
	lengthProp               valueProperty
}

// collection is a Map or a Set.
type collection struct {
	baseObject baseObject
	m          *orderedMap
}

type dateObject struct {
	baseObject baseObject
	msec       int64
}

type regexpObject struct {
	baseObject baseObject
	pattern    *regexpPattern
	source     goja.String
	standard   bool
}

type regexpPattern struct {
	_                                                      string
	global, ignoreCase, multiline, dotAll, sticky, unicode bool
	regexp2Wrapper                                         *regexp2Wrapper
}

type regexp2Wrapper struct{ rx unsafe.Pointer }

type baseDynamicObject struct{ _, prototype *goja.Object }

type dynamicObject struct {
	baseDynamicObject baseDynamicObject
	d                 goja.DynamicObject
}

type dynamicArray struct {
	baseDynamicObject baseDynamicObject
	a                 goja.DynamicArray
}

type importedString struct {
	s       string
	u       []uint16
	scanned bool
}

type iteratorNextFunction struct {
	nativeFuncObject nativeFuncObject
	getNextResult    func(this *goja.Object) Step
}

type nativeFuncObject struct {
	baseFuncObject baseFuncObject
	f              func(goja.FunctionCall) goja.Value
	construct      func([]goja.Value, *goja.Object) *goja.Object
}

type baseFuncObject struct {
	baseObject baseObject
	lenProp    valueProperty
}

// kinds holds the method tables that tell goja's types apart.
var kinds struct{ plain, set, mapping, array, date, regexp, dynamicObject, dynamicArray, property, imported, next unsafe.Pointer }

// codeOffsets says where each type of native function keeps its [Code].
var codeOffsets = map[unsafe.Pointer]uintptr{}

// Check must succeed before anything else here is called.
var Check = sync.OnceValue(func() error {
	vm := goja.New()
	made, err := vm.RunString("[new RegExp, [].values().next, new Date, new Set, new Map]")
	if err != nil {
		return err
	}
	sample := func(i int64) *goja.Object { return made.(*goja.Object).GetIdx(i).(*goja.Object) }
	expression, next, date, set, mapping := sample(0), sample(1), sample(2), sample(3), sample(4)
	array, dynamic, list := vm.NewArray(), vm.NewDynamicObject(nil), vm.NewDynamicArray(nil)
	imported := vm.ToValue("é")
	err = errors.Join(
		compare(reflect.TypeFor[object](), reflect.TypeFor[goja.Object]()),
		compare(reflect.TypeFor[baseObject](), typeBehind(vm.NewObject())),
		compare(reflect.TypeFor[arrayObject](), typeBehind(array)),
		compare(reflect.TypeFor[collection](), typeBehind(set)),
		compare(reflect.TypeFor[collection](), typeBehind(mapping)),
		compare(reflect.TypeFor[dateObject](), typeBehind(date)),
		compare(reflect.TypeFor[regexpObject](), typeBehind(expression)),
		compare(reflect.TypeFor[dynamicObject](), typeBehind(dynamic)),
		compare(reflect.TypeFor[dynamicArray](), typeBehind(list)),
		compare(reflect.TypeFor[importedString](), reflect.TypeOf(imported).Elem()),
		compare(reflect.TypeFor[iteratorNextFunction](), typeBehind(next)),
		noteCode(vm.Get("RegExp")), noteCode(vm.Get("Date")),
	)
	if err != nil {
		return fmt.Errorf("this version of goja is not laid out as restamp expects; use the one in restamp's go.mod: %w", err)
	}
	kinds.array, kinds.regexp = implementationOf(array).Methods, implementationOf(expression).Methods
	kinds.dynamicObject, kinds.dynamicArray = implementationOf(dynamic).Methods, implementationOf(list).Methods
	kinds.set, kinds.mapping = implementationOf(set).Methods, implementationOf(mapping).Methods
	kinds.next = implementationOf(next).Methods
	kinds.plain, kinds.date = implementationOf(vm.NewObject()).Methods, implementationOf(date).Methods
	lastIndex := baseOf(expression).values["lastIndex"]
	kinds.property, kinds.imported = WordsOf(&lastIndex).Methods, WordsOf(&imported).Methods
	return compare(reflect.TypeFor[valueProperty](), reflect.TypeOf(lastIndex).Elem())
})

func typeBehind(o *goja.Object) reflect.Type {
	return reflect.ValueOf(o).Elem().Field(0).Elem().Type().Elem()
}

// compare reports a field of mirror that actual lacks, or has in another place.
func compare(mirror, actual reflect.Type) error {
	for want := range mirror.Fields() {
		if want.Name == "_" {
			continue
		}
		got, ok := actual.FieldByName(want.Name)
		if !ok || len(got.Index) > 1 || got.Offset != want.Offset || got.Type.Size() != want.Type.Size() {
			return fmt.Errorf("%s has no %s at offset %d", actual, want.Name, want.Offset)
		}
		inner, other := want.Type, got.Type
		if inner.Kind() == reflect.Pointer && other.Kind() == reflect.Pointer {
			inner, other = inner.Elem(), other.Elem()
		}
		if inner.Kind() == reflect.Struct && other.Kind() == reflect.Struct && inner.PkgPath() == mirror.PkgPath() && inner != mirror {
			if err := compare(inner, other); err != nil {
				return err
			}
		}
	}
	return nil
}

func noteCode(sample goja.Value) error {
	function := sample.(*goja.Object)
	call, _ := typeBehind(function).FieldByName("f")
	construct, _ := typeBehind(function).FieldByName("construct")
	if call.Type != reflect.TypeOf(Code{}.Call) || construct.Type != reflect.TypeOf(Code{}.Construct) ||
		len(call.Index) > 1 || construct.Offset-call.Offset != unsafe.Offsetof(Code{}.Construct) {
		return fmt.Errorf("%s keeps its code elsewhere", typeBehind(function))
	}
	codeOffsets[implementationOf(function).Methods] = call.Offset
	return nil
}

// isOrdinary reports whether o opens with a baseObject, which points back at it. Every kind of object is at least that long.
func isOrdinary(o *goja.Object) bool {
	return *(**goja.Object)(unsafe.Add(implementationOf(o).Data, unsafe.Offsetof(baseObject{}.val))) == o
}

// baseOf takes an ordinary object.
func baseOf(o *goja.Object) *baseObject { return (*baseObject)(implementationOf(o).Data) }
