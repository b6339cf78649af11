package value

import (
	"unsafe"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/private"
)

// Heap makes light objects and arrays, and recycles them and dates from one event to the next.
type Heap struct {
	Texts
	Features
	sites

	objects recycler[object]
	arrays  recycler[array]
	dates   recycler[goja.Object]
	// spellings holds, for this event, the light values with JSON behind them that have become ordinary.
	spellings map[*goja.Object]origin
	weakKeys  []*goja.Object // of this event; a recycled or kept one would hold on to its entries
	outline   event.Outline
	patterns  *patterns
	cursors   cursors
	listKeys  Native // Object.keys with its shortcut

	reserved  int64 // see reserve
	large     bool  // the event has decoded a long value; see Close
	argument  [1]goja.Value
	callbacks [64]knownCallback
}

// Recycling stops at these sizes, so that one huge event leaves little behind.
const (
	keptValues = 1024
	keptItems  = 1024
	keptBytes  = 1 << 20
)

// recycler holds values of one kind from earlier events, for the next one.
type recycler[T any] struct {
	kept []*T
	used int // by this event
	on   bool
}

// reuse returns nil if there is none to spare.
func (r *recycler[T]) reuse() *T {
	if r.used == len(r.kept) || !r.on {
		return nil
	}
	r.used++
	return r.kept[r.used-1]
}

func (r *recycler[T]) keep(v *T) {
	if r.on && r.used < keptValues {
		r.kept = append(r.kept, v)
		r.used++
	}
}

// forget lets go of what has been kept.
func (r *recycler[T]) forget() { r.kept, r.used = nil, 0 }

// recycle is turned off while values are made that must outlast the event.
func (h *Heap) recycle(on bool) { h.objects.on, h.arrays.on, h.dates.on = on, on, on }

func (h *Heap) beginEvent() {
	h.objects.used, h.arrays.used, h.dates.used = 0, 0, 0
	h.spellings, h.outline, h.reserved = nil, event.Outline{}, 0
	if !h.Retains {
		h.recycle(true)
		h.invalidBytes, h.unusualSpelling, h.invalidKeys = false, false, nil
		h.rewindSites()
		for _, key := range h.weakKeys {
			private.LeaveWeakMaps(key)
		}
		h.weakKeys = nil
	}
}

type knownCallback struct {
	function *goja.Object
	call     Native
}

// callback is NativeOf, which allocates, for a function that is likely to be given again. Only those that
// outlast their event are remembered, since any other may hold on to much of it.
func (h *Heap) callback(v goja.Value) Native {
	function, ok := v.(*goja.Object)
	if !ok {
		return nil
	}
	known := &h.callbacks[uintptr(unsafe.Pointer(function))/unsafe.Sizeof(*function)%uintptr(len(h.callbacks))]
	if known.function == function {
		return known.call
	}
	call := NativeOf(function)
	if h.keepers[function] != nil || h.frozen[function] {
		*known = knownCallback{function, call}
	}
	return call
}

// Close ends an event. After a large one it lets go of the recycled values, which goja's
// stack may still point to, so that the next event does not start with a full heap.
func (h *Heap) Close() {
	h.patterns.release()
	h.releaseLongText()
	if !h.large && h.objects.used < keptValues {
		return
	}
	for _, o := range h.objects.kept {
		o.slots, o.slotAt, o.positions, o.own = nil, nil, nil, event.Object{}
	}
	for _, a := range h.arrays.kept {
		a.items, a.values = nil, nil
	}
	h.objects.forget()
	h.arrays.forget()
	h.large, h.spellings, h.outline = false, nil, event.Outline{}
}

const (
	// longJSON is the size from which decoding a value takes enough time and memory to be watched.
	longJSON = 64 << 10
	// About what an element of an array takes once decoded, and what an object or array there adds.
	bytesPerItem, bytesPerContainer = 80, 400
)

// reserve accounts for memory that decoding is about to take. It fails an event by what that
// event needs, where the watch on the heap would depend on what other workers are doing.
func (h *Heap) reserve(bytes int) {
	h.reserved += int64(bytes)
	if h.reserved > h.Limits.Decoded {
		h.Throw("RangeError", "decoding the event's arrays would take more than the limit of %d MiB", h.Limits.Decoded>>20)
	}
}
