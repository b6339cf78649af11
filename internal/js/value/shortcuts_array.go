package value

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/private"
)

type arrayShortcuts struct{ *Heap }

func (s arrayShortcuts) all() map[string]shortcut {
	return map[string]shortcut{
		"map": s.collect(func(list *array, _, result goja.Value) { list.values = append(list.values, result) }, true),
		"filter": s.collect(func(list *array, item, result goja.Value) {
			if result.ToBoolean() {
				list.values = append(list.values, item)
			}
		}, false),
		"flatMap": s.collect(func(list *array, _, result goja.Value) { s.appendFlat(list, result, 1) }, false),
		"forEach": s.search(func(goja.Value) bool { return false }, func(int, goja.Value) goja.Value { return goja.Undefined() }, true),
		"some":    s.search(goja.Value.ToBoolean, func(i int, _ goja.Value) goja.Value { return s.VM.ToValue(i >= 0) }, true),
		"every":   s.search(func(v goja.Value) bool { return !v.ToBoolean() }, func(i int, _ goja.Value) goja.Value { return s.VM.ToValue(i < 0) }, true),
		"find":    s.search(goja.Value.ToBoolean, func(_ int, item goja.Value) goja.Value { return orUndefined(item) }, false),
		"flat":    s.flat,
		"concat":  s.concat,
		"slice":   s.slice,
		"join":    s.join,
		"sort":    s.sort,
		"push":    s.push,
		"shift":   s.shift,
		"unshift": s.unshift,
		"splice":  s.splice,
	}
}

// from makes Array.from, for a source that has a cursor or is a plain Set or Map.
func (s arrayShortcuts) from(class *goja.Object) shortcut {
	return func(this goja.Value, args Args) goja.Value {
		convert, receiver := s.callback(args.At(1)), args.At(2)
		if this != goja.Value(class) || convert == nil && len(args) != 1 {
			return nil
		}
		list := s.newArray(s.arrayPrototype)
		add := func(item goja.Value) {
			s.CheckItems(float64(len(list.values) + 1))
			if convert != nil {
				list.arguments[0], list.arguments[1] = item, s.Int(int64(len(list.values)))
				item = orUndefined(convert(goja.FunctionCall{This: receiver, Arguments: list.arguments[:2]}))
			}
			list.values = append(list.values, item)
		}
		if k := cursorOf(s.iterate(args[0])); k != nil {
			k.each(add)
		} else if convert != nil || !s.eachEntry(args[0], add) { // a callback may change a Set
			return nil
		}
		return list.finish()
	}
}

// itemAt is nil for a hole. It reads any array as it is now, which a callback may have changed.
func (h *Heap) itemAt(list *goja.Object, i int) goja.Value {
	if a := lightArray(list); a != nil {
		return a.Get(i)
	}
	if list.ExportType() == proxyType && !Call(h.reflectHas, list, h.Int(int64(i))).ToBoolean() {
		return nil
	}
	return list.GetIdx(int64(i))
}

// collect makes a method that lists what add makes of each item and of the callback's result for it.
func (s arrayShortcuts) collect(add func(list *array, item, result goja.Value), keepHoles bool) shortcut {
	return func(this goja.Value, args Args) goja.Value {
		items, ok := s.plainItems(this)
		callback, receiver := s.callback(args.At(0)), args.At(1)
		if !ok || callback == nil {
			return nil
		}
		list, holes := s.newArray(s.arrayPrototype), false
		for i := range items {
			if item := s.itemAt(this.(*goja.Object), i); item != nil {
				list.arguments[0], list.arguments[1], list.arguments[2] = item, s.Int(int64(i)), this
				add(list, item, orUndefined(callback(goja.FunctionCall{This: receiver, Arguments: list.arguments[:]})))
			} else if keepHoles {
				list.values, holes = append(list.values, nil), true
			}
		}
		if holes {
			list.becomeOrdinary()
		}
		return list.finish()
	}
}

// search makes a method that calls back until a result stops it, and then answers from that index and item, or from -1.
func (s arrayShortcuts) search(stops func(result goja.Value) bool, answer func(i int, item goja.Value) goja.Value, skipHoles bool) shortcut {
	return func(this goja.Value, args Args) goja.Value {
		items, ok := s.plainItems(this)
		callback, receiver := s.callback(args.At(0)), args.At(1)
		if !ok || callback == nil {
			return nil
		}
		arguments := s.newArray(s.arrayPrototype).arguments[:] // recycled, where a slice would be allocated
		for i := range items {
			item := s.itemAt(this.(*goja.Object), i)
			if item == nil && skipHoles {
				continue
			}
			arguments[0], arguments[1], arguments[2] = orUndefined(item), s.Int(int64(i)), this
			if stops(orUndefined(callback(goja.FunctionCall{This: receiver, Arguments: arguments}))) {
				return answer(i, item)
			}
		}
		return answer(-1, nil)
	}
}

// appendFlat adds the items of v, flattened to this depth, or else v itself.
func (s arrayShortcuts) appendFlat(list *array, v goja.Value, depth int64) {
	if depth == 0 || !s.isAnArray(v) {
		s.CheckItems(float64(len(list.values) + 1))
		list.values = append(list.values, v)
		return
	}
	s.descend()
	defer s.ascend()
	if depth > 1 { // arrays that share their parts take exponential time
		s.allowInterrupt()
	}
	length := lengthOf(v.(*goja.Object))
	s.CheckItems(float64(length))
	for i := range length {
		if item := s.itemAt(v.(*goja.Object), i); item != nil {
			s.appendFlat(list, item, depth-1)
		}
	}
}

// isAnArray is Array.isArray.
func (r *Realm) isAnArray(v goja.Value) bool {
	o, ok := v.(*goja.Object)
	return ok && (o.ClassName() == "Array" || o.ExportType() == proxyType && Call(r.isArray, o).ToBoolean())
}

func (s arrayShortcuts) flat(this goja.Value, args Args) goja.Value {
	if _, ok := s.plainItems(this); !ok || len(args) > 0 && !goja.IsNumber(args[0]) {
		return nil
	}
	depth := int64(1)
	if len(args) > 0 {
		depth = min(max(args[0].ToInteger(), 0), 2*maxNesting)
	}
	list := s.newArray(s.arrayPrototype)
	s.appendFlat(list, this, depth+1)
	return list.finish()
}

func (s arrayShortcuts) concat(this goja.Value, args Args) goja.Value {
	items, ok := s.plainItems(this)
	if !ok {
		return nil
	}
	list := s.newArray(s.arrayPrototype)
	list.values = append(list.values, items...)
	for i, v := range args {
		items, ok := s.plainItems(v)
		if _, other := v.(*goja.Object); !ok && other && lightObject(v) == nil { // it may be spreadable
			return nil
		} else if !ok {
			items = args[i : i+1]
		}
		s.CheckItems(float64(len(list.values) + len(items)))
		list.values = append(list.values, items...)
	}
	return list.finish()
}

func (s arrayShortcuts) slice(this goja.Value, args Args) goja.Value {
	if items, ok := s.plainItems(this); ok {
		if start, end, ok := s.sliceBounds(args, len(items)); ok {
			return s.Array(items[start:end]...)
		}
	}
	return nil
}

// join takes strings and numbers, whose conversion runs none of the script.
func (s arrayShortcuts) join(this goja.Value, args Args) goja.Value {
	items, plain := s.plainItems(this)
	separator, ok := args.At(0).(goja.String)
	if len(args) == 0 {
		separator, ok = s.Substring(",").(goja.String)
	}
	if !plain || !ok || slices.ContainsFunc(items, func(v goja.Value) bool { return !goja.IsString(v) && !goja.IsNumber(v) }) {
		return nil
	}
	joined := s.newJoiner()
	for i, item := range items {
		if i > 0 {
			joined.add(separator)
		}
		joined.add(item)
	}
	return joined.finish()
}

// sort takes strings in their own order, and anything but undefined with a comparison.
func (s arrayShortcuts) sort(this goja.Value, args Args) goja.Value {
	a, compare := lightArray(this), s.callback(args.At(0))
	switch {
	case a == nil:
		return nil
	case compare != nil && !slices.ContainsFunc(a.all(), goja.IsUndefined):
		sorted := s.newArray(s.arrayPrototype) // a copy, since the comparison may change the array or throw
		sorted.values = append(sorted.values, a.values...)
		slices.SortStableFunc(sorted.values, func(x, y goja.Value) int {
			sorted.arguments[0], sorted.arguments[1] = x, y
			order := orUndefined(compare(goja.FunctionCall{This: goja.Undefined(), Arguments: sorted.arguments[:2]})).ToFloat()
			return cmp.Compare(max(order, 0), max(-order, 0)) // NaN counts as equal
		})
		for i, v := range sorted.values {
			a.Set(i, v)
		}
	case goja.IsUndefined(args.At(0)) && !slices.ContainsFunc(a.all(), func(v goja.Value) bool { return !goja.IsString(v) }):
		slices.SortFunc(a.edit(), func(x, y goja.Value) int { return x.(goja.String).CompareTo(y.(goja.String)) })
	default:
		return nil
	}
	return a.self
}

// replaceItems puts added in place of those from start to end, and returns the new length.
func (a *array) replaceItems(start, end int, added []goja.Value) goja.Value {
	a.heap.CheckItems(float64(len(a.edit()) + len(added)))
	a.values = slices.Replace(a.values, start, end, added...)
	return a.heap.Int(int64(len(a.values)))
}

func (s arrayShortcuts) push(this goja.Value, args Args) goja.Value {
	a := lightArray(this)
	if a == nil {
		return nil
	}
	s.CheckItems(float64(len(a.edit()) + len(args)))
	a.values = append(a.values, args...)
	return s.Int(int64(len(a.values)))
}

func (s arrayShortcuts) unshift(this goja.Value, args Args) goja.Value {
	if a := lightArray(this); a != nil {
		return a.replaceItems(0, 0, args)
	}
	return nil
}

// shift takes constant time, where goja's moves every item.
func (s arrayShortcuts) shift(this goja.Value, _ Args) goja.Value {
	if a := lightArray(this); a != nil && len(a.edit()) > 0 {
		first := a.values[0]
		a.values[0] = nil
		a.values = a.values[1:]
		return first
	}
	if o, ok := this.(*goja.Object); ok {
		s.noteWrite(o)
		return private.Shift(o)
	}
	return nil
}

func (s arrayShortcuts) splice(this goja.Value, args Args) goja.Value {
	items, ok := s.plainItems(this)
	if !ok || len(args) == 0 {
		return nil
	}
	start, length, startOK := s.sliceBounds(args[:1], len(items))
	count, countOK := s.integerArgument(args, 1, int64(length))
	if !startOK || !countOK {
		return nil
	}
	end := start + int(min(max(count, 0), int64(length-start)))
	a, fromFront := lightArray(this), start == 0 && len(args) <= 2
	if a == nil && !fromFront {
		return nil
	}
	removed := s.Array(items[start:end]...)
	if !fromFront {
		a.replaceItems(start, end, args[min(len(args), 2):])
		return removed
	}
	for range end { // in a time that does not depend on the rest, for a queue
		s.shift(this, nil)
	}
	return removed
}
