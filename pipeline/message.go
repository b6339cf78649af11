package pipeline

import (
	"context"
	"time"

	"github.com/restamp/restamp/internal/engine"
)

// Message is one record of a stream engine, such as the OpenTelemetry Collector.
type Message struct {
	// Text is read as a line of a file is.
	Text string
	// Format is "mixed", the default, or "ndjson" or "lines".
	Format string
	// File and Line become those of C.source.
	File string
	Line int
	// Seen, if not zero, is when the engine took the record in. It places a time that has no year. For
	// the Time of a [Record] it also decides between the two passes of the hour that daylight saving repeats.
	Seen time.Time
	// Meta, if set, returns the JSON object that is C.meta. It is called only if a script uses that.
	Meta func() string
}

// Records is what a pipeline made of one message. Its slices are reused by the next call that
// is given it, but its strings may be kept.
type Records struct {
	Records []Record
	// Unconverted is as in [Result].
	Unconverted []error
}

// Record is a resulting event, with what an engine needs to make a record of it.
type Record = struct {
	// JSON is the event, if the message was a JSON object. Otherwise it is "", and Fields has the event.
	JSON   string
	Fields []Field
	// Time is when the event happened, or zero. It is the time in the resulting event. But it is that
	// of the message if the result has none, has only a lesser guess, or has the same less exactly.
	Time time.Time
	// TimeIsGuess is set for a time that comes after other words in a text, whose field is not named
	// as the event's own time, or that is a date alone.
	TimeIsGuess bool
	// TimeErr says why Time is zero, if there is a time that cannot be read.
	TimeErr error
	// Meta is C.meta as the steps left it for this event, or "" if none used it.
	Meta string
}

// Field is a top-level field of a [Record].
type Field = struct {
	// Value is the content of a string, or else the JSON of the value.
	Key, Value string
	IsJSON     bool
}

// RunMessage is [Pipeline.Run] for a record of a stream engine. The results take the place of what into has.
func (p *Pipeline) RunMessage(ctx context.Context, message Message, into *Records) error {
	return into.export(p.engine.RunMessage(ctx, engine.Message(message), (*engine.Records)(into)))
}

// EndMessages is [Pipeline.End] for a caller of RunMessage. Each record has JSON.
func (p *Pipeline) EndMessages(ctx context.Context, into *Records) error {
	return into.export(p.engine.EndMessages(ctx, (*engine.Records)(into)))
}

func (r *Records) export(err error) error {
	exportEach(r.Unconverted)
	return exported(err)
}
