package builtins

import (
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/diag/notice"
	"github.com/restamp/restamp/internal/js/value"
	"github.com/restamp/restamp/timelib"
)

const partitionType = "(date: Time, level?: 'd' | 'h'): string | undefined"

var writeEntries = []Entry{
	{
		Name: "C.Time.strftime",
		Type: "(date: Time, format: string, utc?: Zone): string | undefined",
		Doc: "Writes a time in a format. **A number is read as seconds**, so divide milliseconds by 1000. " +
			"A string is read as `parse` reads it. An unknown token in the format throws.",
		Examples: []Example{
			{`C.Time.strftime(1709634030.5, '%F %T.%L')`, `"2024-03-05 10:20:30.500"`},
			{`C.Time.strftime('2024-07-01T10:00:00Z', '%H:%M %Z', 'Europe/Berlin')`, `"12:00 CEST"`},
		},
		call: strftime,
	},
	{
		Name: "C.Time.adjustTZ",
		Type: "(epoch: Time, to: string, from?: string): number | undefined",
		Doc: "Shifts an epoch so that its UTC fields show the wall clock of another zone, and gives **milliseconds**. " +
			"The epoch's own fields are read as a wall clock in `from`, which defaults to UTC. To print local time, giving `strftime` a zone is simpler.",
		Examples: []Example{
			{`C.Time.adjustTZ(1700000000, 'Europe/Istanbul')`, `1700010800000`},
			{`C.Time.adjustTZ(1700000000, 'CET')`, `undefined`},
		},
		call: adjustTZ,
	},
	{
		Name: "C.Time.clamp",
		Type: "<T extends Time>(date: T, earliest: Time, latest: Time, fallback?: Time): Clamped<T> | undefined",
		Doc: "Keeps a time within inclusive bounds. One outside them becomes the nearer bound, or `fallback` if that is given. " +
			"The result is of the same kind as `date`: a `Date`, a number in the same unit, or a string.",
		Examples: []Example{
			{`C.Time.clamp('2016-02-11', '2020-01-01', '2025-01-01')`, `"2020-01-01"`},
			{`C.Time.clamp(1900000000000, '2020-01-01', '2025-01-01')`, `1735689600000`},
			{`C.Time.clamp(new Date(0), '2020-01-01', '2025-01-01', '2022-02-22')`, `Date 2022-02-22T00:00:00.000Z`},
		},
		call: clamp,
	},
	{
		Name: "C.Time.timePartition",
		Type: partitionType,
		Doc:  "Gives a path for the day, or with `'h'` the hour, in UTC.",
		Examples: []Example{
			{`C.Time.timePartition(1709634030)`, `"2024/03/05"`},
			{`C.Time.timePartition('2024-03-05T23:30:00-05:00', 'h')`, `"2024/03/06/04"`},
		},
		call: partition(timelib.AppendPartition),
	},
	{
		Name: "C.Time.s3TimePartition",
		Type: partitionType,
		Doc: "Like `timePartition`, with prefixes that make a sorted listing start with the newest. " +
			"They are the digits of 10000−year, 13−month, 31−day and 23−hour, written as the letters a–j. " +
			"The formula is inferred from two examples that Cribl has published.",
		Examples: []Example{
			{`C.Time.s3TimePartition('2024-04-23T14:00:00Z', 'h')`, `"hjhg-2024/aj-04/ai-23/aj-14"`},
		},
		call: partition(timelib.AppendS3Partition),
	},
	{
		Name: "C.Time.hiveTimePartition",
		Type: partitionType,
		Doc:  "Like `timePartition`, with the names that Hive, Spark and Athena read as columns.",
		Examples: []Example{
			{`C.Time.hiveTimePartition(1709634030, 'h')`, `"year=2024/month=03/day=05/hour=10"`},
		},
		call: partition(timelib.AppendHivePartition),
	},
}

func strftime(env *Env, args value.Args) goja.Value {
	const year10000 = 253402300800 // in epoch seconds
	format, zone := env.formatArgument(args.At(1)), env.zoneArgument(args.At(2))
	t, _, ok := env.instant(args.At(0), timelib.Seconds)
	if v := args.At(0); !ok && goja.IsNumber(v) && math.Abs(v.ToFloat()) < 1<<62 { // past the range of a Date
		t, ok = time.Unix(v.ToInteger(), 0), true
	}
	if !ok || format == nil || zone == nil {
		return goja.Undefined()
	}
	env.refuse(format.CheckWriting(zone))
	if t.Unix() >= year10000 {
		env.Notices.Say(notice.Milliseconds)
	}
	return env.text(format.Append(env.scratch, t.In(zone)))
}

func adjustTZ(env *Env, args value.Args) goja.Value {
	epoch, to, from := args.At(0), env.namedZone(args.At(1)), time.UTC
	if !goja.IsUndefined(args.At(2)) {
		from = env.namedZone(args.At(2))
	}
	var t time.Time
	var ok bool
	if goja.IsString(epoch) {
		var err error
		t, _, err = timelib.ParseEpoch(epoch.String(), timelib.UnitAuto)
		ok = err == nil
	} else {
		t, _, ok = env.instant(epoch, timelib.UnitAuto)
	}
	if !ok || to == nil || from == nil {
		return goja.Undefined()
	}
	return env.millis(timelib.AdjustZone(t, to, from))
}

func clamp(env *Env, args value.Args) goja.Value {
	const date, earliest, latest, fallback = 0, 1, 2, 3
	hasFallback := !goja.IsUndefined(args.At(fallback))
	var times [4]time.Time
	var units [4]timelib.Unit
	for i := range times {
		var ok bool
		times[i], units[i], ok = env.instant(args.At(i), timelib.UnitAuto)
		if !ok && (i != fallback || hasFallback) {
			return goja.Undefined()
		}
	}
	chosen := latest
	switch clamped := timelib.Clamp(times[date], times[earliest], times[latest]); {
	case times[earliest].After(times[latest]):
		return goja.Undefined()
	case clamped.Equal(times[date]):
		return args.At(date)
	case hasFallback:
		chosen = fallback
	case clamped.Equal(times[earliest]):
		chosen = earliest
	}
	if goja.IsString(args.At(date)) && goja.IsString(args.At(chosen)) {
		return args.At(chosen)
	}
	return env.timeLike(args.At(date), units[date], times[chosen])
}

// timeLike returns t as the same kind of value as model, which if it is a number counts unit.
func (env *Env) timeLike(model goja.Value, unit timelib.Unit, t time.Time) goja.Value {
	switch {
	case goja.IsString(model):
		return env.text(timelib.AppendISO(env.scratch, t))
	case goja.IsBigInt(model):
		n, _ := new(big.Int).SetString(string(timelib.AppendEpoch(nil, t, unit)), 10)
		return env.VM.ToValue(n)
	case goja.IsNumber(model):
		count, _ := strconv.ParseFloat(string(timelib.AppendEpoch(env.scratch, t, unit)), 64)
		switch unit { // A count in any finer unit is too long to hold a fraction.
		case timelib.Seconds:
			count += float64(t.Nanosecond()) / 1e9
		case timelib.Milliseconds:
			count += float64(t.Nanosecond()%1e6) / 1e6
		}
		return env.VM.ToValue(count)
	}
	return env.Date(t)
}

func partition(appendPath func([]byte, time.Time, timelib.Level) []byte) func(*Env, value.Args) goja.Value {
	return func(env *Env, args value.Args) goja.Value {
		t, _, ok := env.instant(args.At(0), timelib.UnitAuto)
		switch level := args.At(1); {
		case ok && (goja.IsUndefined(level) || level.String() == "d"):
			return env.text(appendPath(env.scratch, t, timelib.Day))
		case ok && level.String() == "h":
			return env.text(appendPath(env.scratch, t, timelib.Hour))
		}
		return goja.Undefined()
	}
}
