package benthos

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/redpanda-data/benthos/v4/public/service"

	"github.com/restamp/restamp/jsruntime"
	"github.com/restamp/restamp/pipeline"
	"github.com/restamp/restamp/timelib"
)

func configSpec() *service.ConfigSpec {
	return service.NewConfigSpec().
		Categories("Mapping").
		Summary("Runs a restamp script or pipeline on each message.").
		Description(`Give one of file, script and pipeline. A message that fails keeps its original content and
is flagged, so route flagged messages away from the output, as reject_errored does.`).
		Fields(
			service.NewStringField("file").Optional().
				Description("A script (.js, .ts) or a pipeline (.yaml, .yml, .json)."),
			service.NewStringField("script").Optional().
				Description("JavaScript, in which the message is __e."),
			service.NewStringField("pipeline").Optional().
				Description("The text of a pipeline file."),
			service.NewStringEnumField("format", "json", "lines").Default("json").
				Description("With json a message must be one JSON object. With lines its text is __e._raw."),
			service.NewStringMapField("vars").Optional().
				Description("Becomes C.vars."),
			service.NewStringField("tz").Optional().
				Description("The zone of times that name none, and of local time in scripts."),
			service.NewStringField("end_output").Optional().
				Description("The label of the output resource that gets what C.onEnd emits."),
			service.NewStringField("now").Optional().Advanced().
				Description("Fixes the clock."),
			service.NewIntField("year").Optional().Advanced().
				Description("The year of timestamps that have none."),
			service.NewStringEnumField("date_order", "mdy", "dmy", "ymd").Optional().Advanced().
				Description("How to read 05/03/2024."),
			service.NewDurationField("timeout").Default(jsruntime.DefaultTimeout.String()).Advanced().
				Description("The most time that a script may spend on one message. It can only be lowered."),
			service.NewIntField("max_event_size").Default(jsruntime.DefaultMaxEventSize).Advanced().
				Description("The largest message to accept, in bytes."),
		)
}

// fields reads a configuration, and gathers its mistakes.
type fields struct {
	*service.ParsedConfig
	err error
}

// read returns the zero value for a field that is absent.
func read[T string | int | time.Duration | map[string]string](f *fields, name string, get func(...string) (T, error)) (value T) {
	if f.Contains(name) {
		var err error
		value, err = get(name)
		f.check(name, err)
	}
	return value
}

// parse passes on the text of a field that is present.
func (f *fields) parse(name string, use func(text string) error) {
	if f.Contains(name) {
		f.check(name, use(read(f, name, f.FieldString)))
	}
}

func (f *fields) check(name string, err error) {
	if err != nil {
		f.err = errors.Join(f.err, fmt.Errorf("%s: %w", name, err))
	}
}

func (f *fields) options() pipeline.Options {
	o := pipeline.Options{
		FS:           os.DirFS("."),
		Vars:         read(f, "vars", f.FieldStringMap),
		Year:         read(f, "year", f.FieldInt),
		Timeout:      read(f, "timeout", f.FieldDuration),
		MaxEventSize: read(f, "max_event_size", f.FieldInt),
	}
	f.parse("tz", func(name string) (err error) {
		o.Zone, err = timelib.LoadZone(name)
		return err
	})
	f.parse("date_order", func(name string) (err error) {
		o.DateOrder, err = timelib.ParseDateOrder(name)
		return err
	})
	f.parse("now", func(text string) error {
		now, err := timelib.Parse(text, &timelib.Defaults{Zone: o.Zone, Year: o.Year, Order: o.DateOrder})
		o.Now = func() time.Time { return now.Time }
		return err
	})
	if f.Contains("year") && (o.Year < 1000 || o.Year > 9999) {
		f.check("year", errors.New("a year has four digits"))
	}
	if o.Timeout <= 0 {
		f.check("timeout", errors.New("it must be above zero"))
	}
	if o.MaxEventSize <= 0 {
		f.check("max_event_size", errors.New("it must be above zero"))
	}
	return o
}

func (f *fields) compile(options pipeline.Options) (p *pipeline.Pipeline, err error) {
	switch file, script, steps := f.Contains("file"), f.Contains("script"), f.Contains("pipeline"); {
	case f.err != nil:
	case file && !script && !steps:
		options.FS = nil // the file may be anywhere
		p, err = pipeline.Load(read(f, "file", f.FieldString), options)
	case script && !file && !steps:
		p, err = pipeline.Compile("script", read(f, "script", f.FieldString), options)
	case steps && !file && !script:
		p, err = pipeline.Compile("pipeline.yaml", read(f, "pipeline", f.FieldString), options)
	default:
		err = errors.New("give exactly one of file, script and pipeline")
	}
	if mistake, ok := errors.AsType[*jsruntime.Error](err); ok {
		err = fmt.Errorf("%w\n%s", err, mistake.Detail())
	}
	return p, errors.Join(f.err, err)
}
