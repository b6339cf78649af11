package value

import (
	"reflect"
	"time"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/private"
)

// Date returns a JavaScript Date for t, rounded down to the millisecond.
func (h *Heap) Date(t time.Time) goja.Value {
	date := h.dates.reuse()
	if date != nil && inDateRange(t.UnixMilli()) {
		*private.Millis(date) = t.UnixMilli()
		return date
	}
	date, err := h.VM.New(h.dateClass, h.Int(t.UnixMilli()))
	Must(err)
	h.dates.keep(date)
	return date
}

// SetTime is Date.prototype.setTime.
func (h *Heap) SetTime(date, epochMillis goja.Value) goja.Value {
	h.argument[0] = epochMillis
	return h.setTime(goja.FunctionCall{This: date, Arguments: h.argument[:]})
}

// GetTime is Date.prototype.getTime.
func (h *Heap) GetTime(date goja.Value) goja.Value { return h.getTime(goja.FunctionCall{This: date}) }

// TimeOf returns the time of v, if that is a valid Date.
func (h *Heap) TimeOf(v goja.Value) (time.Time, bool) {
	if epochMillis := private.Millis(v); epochMillis != nil && inDateRange(*epochMillis) {
		return time.UnixMilli(*epochMillis).UTC(), true
	}
	return time.Time{}, false
}

// LatestMillis is the end of the range of a Date, on either side of 1970.
const LatestMillis = 8.64e15

func inDateRange(epochMillis int64) bool {
	return -LatestMillis <= epochMillis && epochMillis <= LatestMillis
}

var dateType = reflect.TypeFor[time.Time]()
