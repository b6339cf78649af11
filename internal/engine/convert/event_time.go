package convert

import (
	"cmp"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/timeline/eventtime"
	"github.com/restamp/restamp/timelib"
)

// DefaultInto is where the event's time is written.
const DefaultInto = "_time"

// TimeReader returns what reads the event's time: the conversion's own format, if that is meant for it.
func (c *Conversion) TimeReader(stamp eventtime.Stamp) timelib.Reader {
	if c.OfEvent && c.From.name != Auto {
		return c.From.read
	}
	return stamp.Reader()
}

// ApplyTime is Apply for a conversion OfEvent. An event with no time is passed over, as one without its field is.
func (c *Conversion) ApplyTime(ev *event.Object, r *eventtime.Reading, state *State, defaults *timelib.Defaults, out stream.Results) {
	timeless := r.Timeless()
	c.census.count(ev, 1, func(int) bool { return !timeless })
	if timeless {
		return
	}
	defaults.Zone, state.text = cmp.Or(c.FromZone, defaults.Zone), state.text[:0]
	converted, err := event.Value{}, r.Err
	if err != nil {
		err = c.explain(err)
	} else {
		converted, err = c.write(&r.Match, state, defaults)
	}
	if err == nil {
		err = c.Moves[0].Target.Set(ev, converted)
	}
	if err == nil {
		return
	}
	shown := r.Stamp.Text
	if r.Stamp.Within { // the rest of the line may be secret
		shown = shown[r.Match.Start:r.Match.End]
	}
	out.Unconverted(newValueError(string(r.Picker.AppendPath(nil)), event.Text(shown), err))
}
