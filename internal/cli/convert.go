package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/engine/convert"
	"github.com/restamp/restamp/internal/engine/load"
	"github.com/restamp/restamp/internal/js"
	"github.com/restamp/restamp/timelib"
)

type convertFlags struct {
	fields           []string
	into, from, to   string
	fromZone, toZone *time.Location
}

func (f *convertFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.fields, "field", nil, "the `PATH` of the timestamp, such as ts or meta.times[0] (may be repeated; default: the event's time)")
	flags.StringVar(&f.from, "from", "auto", "the `FORMAT` to read: a name or a % pattern")
	flags.Func("from-tz", "the `ZONE` of times that name none (default: --tz, or else UTC)", setZone(&f.fromZone))
	flags.StringVar(&f.to, "to", "rfc3339_nano", "the `FORMAT` to write: a name or a % pattern")
	flags.Func("to-tz", "the `ZONE` to write in (default UTC)", setZone(&f.toZone))
	flags.StringVar(&f.into, "into", "", "the `PATH` for the result (default: in place, or _time with no --field)")
	complete(cmd, "from", append(convert.FormatNames(), "auto")...)
	complete(cmd, "to", convert.FormatNames()...)
}

func setZone(zone **time.Location) func(string) error {
	return func(name string) (err error) {
		*zone, err = timelib.LoadZone(name)
		return err
	}
}

func (f *convertFlags) compile(options engine.Options) (*engine.Engine, error) {
	if len(f.fields) > 1 && f.into != "" {
		return nil, errors.New("--into takes the result of one --field")
	}
	if len(f.fields) == 0 {
		f.fields = []string{""} // the event's time
	}
	var conversions []convert.Spec
	for _, field := range f.fields {
		conversions = append(conversions, convert.Spec{
			Field: field, Into: f.into, From: f.from, To: f.to,
			FromZone: f.fromZone, ToZone: f.toZone,
		})
	}
	return load.Conversions(options, conversions)
}

func (a *app) convertCommand() *cobra.Command {
	var conversion convertFlags
	var times timeFlags
	var files fileFlags
	cmd := &cobra.Command{
		Use:   "convert [--field PATH] [FILE...]",
		Short: "Convert a timestamp field to another format or zone",
		Long: `Convert a timestamp field of every event, exactly to the nanosecond. A value that cannot
be read is left as it is and reported.

Each file's column is read as a whole: its values settle whether the day or the month comes
first, and keep their order through the hour that daylight saving repeats.

A format is a strftime pattern, such as '%d/%m/%Y %H:%M', or one of these names:
  rfc3339  rfc3339_nano  iso8601  rfc1123  rfc1123z  ansic  date  time  datetime
  unix  unix_milli  unix_micro  unix_nano  excel  filetime  ticks  webkit`,
		Example: `  restamp convert app.log
  restamp convert --field ts events.ndjson
  restamp convert --field ts --to unix_milli --into ms events.ndjson
  restamp convert --field Date --from '%d/%m/%Y %H:%M' --from-tz Europe/London sales.csv -o clean.csv`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options, err := a.timeOptions(&times)
			if err != nil {
				return err
			}
			options.MaxEventSize = int(files.maxEventSize)
			js.ConfigureProcess(options.Options)
			p, err := conversion.compile(options)
			if err != nil {
				return err
			}
			return a.process(cmd.Context(), p, paths, &files)
		},
	}
	conversion.register(cmd)
	files.register(cmd)
	times.register(cmd)
	return cmd
}
