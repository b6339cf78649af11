package jsvalue

import (
	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
)

// Recycling stops at these sizes, so that one huge event leaves little behind.
const (
	keptValues = 1024
	keptItems  = 1024
	keptBytes  = 1 << 20
)

// recycler holds values of one kind from earlier events, for the next one.
type recycler[T any] struct {
	kept  []*T
	used  int // by this event
	limit int
}

// reuse returns nil if there is none to spare.
func (r *recycler[T]) reuse() *T {
	if r.used == len(r.kept) {
		return nil
	}
	r.used++
	return r.kept[r.used-1]
}

func (r *recycler[T]) keep(v *T) {
	if r.used < r.limit {
		r.kept = append(r.kept, v)
		r.used++
	}
}

// forget lets go of what has been kept, after passing each to release.
func (r *recycler[T]) forget(release func(*T)) {
	for _, v := range r.kept {
		release(v)
	}
	r.kept, r.used = nil, 0
}

// Close ends an event. After a bulky one it lets go of the recycled values, which goja's
// stack may still point to, so that the next event does not start with a full heap.
func (c *Codec) Close() {
	if !c.bulky && c.objects.used < keptValues {
		return
	}
	c.objects.forget(func(o *object) { o.slots, o.slotAt, o.positions, o.own = nil, nil, nil, event.Object{} })
	c.arrays.forget(func(a *array) { a.items, a.values = nil, nil })
	c.cursors.forget(func(k *cursor) { k.items = nil })
	c.bulky, c.newest, c.oddArrays = false, nil, nil
}

const (
	// longJSON is the size from which decoding a value takes enough time and memory to be watched.
	longJSON = 64 << 10
	// About what an element of an array takes once decoded, and what an object or array there adds.
	bytesPerItem, bytesPerContainer = 80, 400
)

// reserve accounts for memory that decoding is about to take. It fails an event by what that
// event needs, where the watch on the heap would depend on what other workers are doing.
func (c *Codec) reserve(bytes int) {
	if c.reserved += int64(bytes); c.reserved > c.Limits.Decoded {
		c.Throw("RangeError", "decoding the event's arrays would take more than the limit of %d MiB (see --max-memory)", c.Limits.Decoded>>20)
	}
}

// yield gives the runtime a chance to be interrupted, which it does not have inside Go code.
func (c *Codec) yield() {
	c.bulky = true
	c.emptyFunction(goja.FunctionCall{This: goja.Undefined()})
}
