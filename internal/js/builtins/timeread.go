package builtins

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/value"
	"github.com/restamp/restamp/timelib"
)

var readEntries = []Entry{
	{
		Name: "C.Time.strptime",
		Type: "(value: unknown, format: string, utc?: Zone, strict?: boolean): Date | null",
		Doc: "Reads a timestamp in a known format. It gives `null`, never `undefined`, if the value does not fit. " +
			"Text after the format is ignored unless `strict` is true. An unknown token throws, and so does a format that names a part twice.",
		Examples: []Example{
			{`C.Time.strptime('05/Mar/2024:11:20:30 +0100', '%d/%b/%Y:%H:%M:%S %z')`, `Date 2024-03-05T10:20:30.000Z`},
			{`C.Time.strptime('2024-07-01 12:00', '%F %R', 'Europe/Berlin')`, `Date 2024-07-01T10:00:00.000Z`},
			{`C.Time.strptime('2024-03-05 or so', '%F', true, true)`, `null`},
		},
		call: strptime,
	},
	{
		Name: "C.Time.parse",
		Type: "(value: unknown, utc?: Zone): Date | null",
		Doc: "Reads a value that is wholly a timestamp or an epoch, in any layout that the finder knows. Anything else gives `null`. " +
			"A date such as 05/03/2024 is read in the order that its file or pipe proves.",
		Examples: []Example{
			{`C.Time.parse('Tue, 05 Mar 2024 02:20:30 PST')`, `Date 2024-03-05T10:20:30.000Z`},
			{`C.Time.parse(1709634030123)`, `Date 2024-03-05T10:20:30.123Z`},
			{`C.Time.parse('2024-02-30')`, `null`},
		},
		call: parseTime,
	},
	{
		Name: "C.Time.timestampFinder",
		Type: "(utc?: Zone): { find(text: unknown): number | null }",
		Doc:  "Returns a finder, whose `find` gives the first timestamp in a text as epoch milliseconds, or `null`. Making one costs nothing.",
		Examples: []Example{
			{`C.Time.timestampFinder().find('pid=7 at 2024-03-05 10:20:30,250 ok')`, `1709634030250`},
			{`C.Time.timestampFinder().find('order_id=1705314600')`, `null`},
		},
		call: timestampFinder,
	},
}

func strptime(env *Env, args value.Args) goja.Value {
	value := args.At(0)
	format, zone := env.formatArgument(args.At(1)), env.zoneArgument(args.At(2))
	if format != nil {
		env.refuse(format.CheckReading())
	}
	text, ok := env.scalarText(value)
	if !ok || format == nil || zone == nil {
		return goja.Null()
	}
	if goja.IsBigInt(value) && (args.At(1).String() == "%s" || args.At(1).String() == "%Q") {
		return parseTime(env, args[:1]) // too long to be either unit
	}
	var m timelib.Match
	var err error
	if args.At(3).ToBoolean() {
		m, err = format.Match(text, env.defaultsIn(zone))
	} else {
		m, err = format.MatchPrefix(text, env.defaultsIn(zone))
	}
	if !env.accept(&m, err, goja.IsUndefined(args.At(2))) {
		return goja.Null()
	}
	return env.Date(m.Time)
}

func parseTime(env *Env, args value.Args) goja.Value {
	value, zone := args.At(0), env.zoneArgument(args.At(1))
	if zone == nil {
		return goja.Null()
	}
	text, ok := env.scalarText(value)
	if !ok {
		if t, ok := env.TimeOf(value); ok {
			return env.Date(t)
		}
		return goja.Null()
	}
	m, err := env.recognise(timelib.Parse, text, zone)
	if err == nil && m.Unit != timelib.UnitAuto && goja.IsNumber(value) {
		m.Time, _, err = timelib.FromEpoch(value.ToFloat(), m.Unit) // a float is rounded, where text is exact
	}
	if !env.accept(&m, err, goja.IsUndefined(args.At(1))) {
		return goja.Null()
	}
	return env.Date(m.Time)
}

func timestampFinder(env *Env, args value.Args) goja.Value {
	zone, zoneOmitted := env.zoneArgument(args.At(0)), goja.IsUndefined(args.At(0))
	var name string // differs for each zone and for none, and is not a zone's name unless it stands for that zone
	switch {
	case zone == nil:
	case goja.IsString(args.At(0)):
		name = zone.String()
	case zoneOmitted:
		name = "omitted"
	default:
		name = strconv.FormatBool(args.At(0).ToBoolean())
	}
	isLocal := name == "false" // which may be another zone for each input
	return env.finders.Get(name, func(string) goja.Value {
		finder := env.VM.NewObject()
		constant(finder, "find", env.Function("find", func(call goja.FunctionCall) goja.Value {
			text, ok := env.scalarText(value.Args(call.Arguments).At(0))
			if !ok || zone == nil {
				return goja.Null()
			}
			if isLocal {
				zone = env.localZone()
			}
			m, err := env.recognise(timelib.Find, text, zone)
			if !env.accept(&m, err, zoneOmitted) {
				return goja.Null()
			}
			return env.millis(m.Time)
		}))
		env.FreezeOnce(finder)
		return finder
	})
}
