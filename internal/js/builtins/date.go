package builtins

import (
	"fmt"
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/value"
	"github.com/restamp/restamp/timelib"
)

// dateFields are a year, a month from 0, a day, an hour, a minute, a second and a millisecond. Any may be out of its range.
type dateFields [7]float64

// dateFieldNames are as the methods of Date spell them.
var dateFieldNames = [...]string{"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"}

const (
	hourField    = 3
	millisPerDay = 24 * 60 * 60 * 1000
)

func fieldsOf(t time.Time) dateFields {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	return dateFields{float64(year), float64(month - 1), float64(day), float64(hour), float64(minute), float64(second), float64(t.Nanosecond() / 1e6)}
}

// millisIn reads the fields as a wall clock in zone. It is NaN for a time that a Date cannot hold.
func (f dateFields) millisIn(zone *time.Location) float64 {
	const mostYears = 1e6
	for i := range f {
		f[i] = math.Trunc(f[i])
	}
	if !(math.Abs(f[0]) <= mostYears && math.Abs(f[1]) <= 12*mostYears) {
		return math.NaN()
	}
	days := float64(time.Date(int(f[0]), time.Month(f[1]+1), 1, 0, 0, 0, 0, time.UTC).Unix()/(millisPerDay/1000)) + f[2] - 1
	// The conversions keep the products from being fused, which would round otherwise than JavaScript does.
	wall := float64(days*millisPerDay) + (float64(f[3]*3_600_000) + float64(f[4]*60_000) + float64(f[5]*1000) + f[6])
	if !(math.Abs(wall) <= value.LatestMillis+millisPerDay) {
		return math.NaN()
	}
	millis := float64(timelib.Resolve(time.UnixMilli(int64(wall)).UTC(), zone).UnixMilli())
	if math.Abs(millis) > value.LatestMillis {
		return math.NaN()
	}
	return millis
}

// installDate replaces all of goja's Date that reads text or uses local time, which goja takes from the process.
func (env *Env) installDate() {
	class, prototype := value.Lookup(env.VM, "Date"), value.Lookup(env.VM, "Date", "prototype")
	env.ReplaceConstructor("Date", func(original value.Constructor) value.Constructor {
		return func(args []goja.Value, newTarget *goja.Object) *goja.Object {
			return original(env.dateArguments(args), newTarget)
		}
	})
	now := value.NativeOf(class.Get("now"))
	env.replace(env.VM.GlobalObject(), "Date", func(goja.FunctionCall) goja.Value {
		t := time.UnixMilli(value.Call(now).ToInteger()).In(env.Zone)
		return env.String(dateText(t) + " " + clockText(t))
	})
	env.replace(class, "parse", func(call goja.FunctionCall) goja.Value {
		return env.VM.ToValue(parseDate(env.Text(env.ToString(call.Argument(0))), env.Zone))
	})
	env.Replace(prototype, "toISOString", func(original value.Native) value.Native {
		return func(call goja.FunctionCall) goja.Value {
			if t, ok := env.TimeOf(call.This); ok {
				return env.text(timelib.AppendISO(env.scratch, t))
			}
			return original(call)
		}
	})
	for i, name := range dateFieldNames {
		env.dateGetter(prototype, "get"+name, func(t time.Time) float64 { return fieldsOf(t)[i] })
		env.replace(prototype, "set"+name, func(call goja.FunctionCall) goja.Value { return env.setDateFields(call.This, i, call.Arguments) })
	}
	env.dateGetter(prototype, "getYear", func(t time.Time) float64 { return float64(t.Year() - 1900) })
	env.replace(prototype, "setYear", func(call goja.FunctionCall) goja.Value {
		env.GetTime(call.This)
		return env.setDateFields(call.This, 0, value.Args{env.VM.ToValue(fullYear(call.Argument(0).ToNumber().ToFloat()))})
	})
	env.dateGetter(prototype, "getDay", func(t time.Time) float64 { return float64(t.Weekday()) })
	env.dateGetter(prototype, "getTimezoneOffset", func(t time.Time) float64 {
		_, offset := t.Zone()
		return float64(-offset / 60)
	})
	env.installDateTexts(prototype)
}

func (env *Env) replace(owner *goja.Object, name string, f value.Native) {
	env.Replace(owner, name, func(value.Native) value.Native { return f })
}

// localTime throws unless date is a Date, and reports false for an invalid one.
func (env *Env) localTime(date goja.Value) (time.Time, bool) {
	millis := env.GetTime(date)
	return time.UnixMilli(millis.ToInteger()).In(env.Zone), !goja.IsNaN(millis)
}

func (env *Env) dateGetter(prototype *goja.Object, name string, get func(time.Time) float64) {
	env.replace(prototype, name, func(call goja.FunctionCall) goja.Value {
		if t, ok := env.localTime(call.This); ok {
			return env.Int(int64(get(t)))
		}
		return goja.NaN()
	})
}

// setDateFields sets one field, and as many of the following ones of the date, or of the time of day, as there are arguments for.
func (env *Env) setDateFields(date goja.Value, first int, args value.Args) goja.Value {
	t, valid := env.localTime(date)
	if !valid {
		t = time.Unix(0, 0).UTC()
	}
	fields, end := fieldsOf(t), len(dateFieldNames)
	if first < hourField {
		end = hourField
	}
	for i := range min(max(len(args), 1), end-first) {
		fields[first+i] = args.At(i).ToNumber().ToFloat()
	}
	if !valid && first > 0 { // only a year can make an invalid Date valid
		return goja.NaN()
	}
	return env.SetTime(date, env.VM.ToValue(fields.millisIn(env.Zone)))
}

// dateArguments turns text, or the fields of a local time, into the number that goja's constructor is given.
func (env *Env) dateArguments(args []goja.Value) []goja.Value {
	if len(args) > 1 {
		fields := dateFields{2: 1}
		for i, v := range args[:min(len(args), len(fields))] {
			fields[i] = v.ToNumber().ToFloat()
		}
		fields[0] = fullYear(fields[0])
		return []goja.Value{env.VM.ToValue(fields.millisIn(env.Zone))}
	}
	if len(args) == 0 || goja.IsNumber(args[0]) {
		return args
	}
	given := args[0]
	if o, ok := given.(*goja.Object); ok && o.ClassName() != "Date" {
		given = env.toPrimitive(o)
	}
	if goja.IsString(given) {
		given = env.VM.ToValue(parseDate(env.Text(given), env.Zone))
	}
	return []goja.Value{given}
}

func fullYear(year float64) float64 {
	if whole := math.Trunc(year); 0 <= whole && whole <= 99 {
		return 1900 + whole
	}
	return year
}

// toPrimitive converts an object as + does.
func (env *Env) toPrimitive(o *goja.Object) goja.Value {
	try := func(method goja.Value, arguments ...goja.Value) goja.Value {
		if f := value.NativeOf(method); f != nil {
			result := f(goja.FunctionCall{This: o, Arguments: arguments})
			if _, object := result.(*goja.Object); !object {
				return result
			}
		}
		return nil
	}
	var result goja.Value
	if own := o.GetSymbol(goja.SymToPrimitive); !isAbsent(own) {
		result = try(own, env.String("default"))
	} else {
		result = try(o.Get("valueOf"))
		if result == nil {
			result = try(o.Get("toString"))
		}
	}
	if result == nil {
		env.Throw("TypeError", "Cannot convert object to primitive value")
	}
	return result
}

func (env *Env) installDateTexts(prototype *goja.Object) {
	writer := func(write func(time.Time) string) value.Native {
		return func(call goja.FunctionCall) goja.Value {
			if t, ok := env.localTime(call.This); ok {
				return env.String(write(t))
			}
			return env.String("Invalid Date")
		}
	}
	env.replace(prototype, "toString", writer(func(t time.Time) string { return dateText(t) + " " + clockText(t) }))
	env.replace(prototype, "toDateString", writer(dateText))
	env.replace(prototype, "toTimeString", writer(clockText))
	// These are what Node gives in the United States.
	americanDate := func(t time.Time) string { return fmt.Sprintf("%d/%d/%d", t.Month(), t.Day(), t.Year()) }
	americanClock := func(t time.Time) string { return t.Format("3:04:05 PM") }
	for name, write := range map[string]value.Native{
		"toLocaleString":     writer(func(t time.Time) string { return americanDate(t) + ", " + americanClock(t) }),
		"toLocaleDateString": writer(americanDate),
		"toLocaleTimeString": writer(americanClock),
	} {
		env.replace(prototype, name, func(call goja.FunctionCall) goja.Value {
			if !goja.IsUndefined(call.Argument(0)) || !goja.IsUndefined(call.Argument(1)) {
				env.Throw("TypeError", "%s would ignore the locale and timeZone, since there is no Intl; use C.Time.strftime(date, format, zone)", name)
			}
			return write(call)
		})
	}
}

func dateText(t time.Time) string {
	if t.Year() < 0 {
		return fmt.Sprintf("%s -%04d", t.Format("Mon Jan 02"), -t.Year())
	}
	return t.Format("Mon Jan 02 2006")
}

func clockText(t time.Time) string {
	name, _ := t.Zone()
	if name == "UTC" {
		name = "Coordinated Universal Time"
	}
	return t.Format("15:04:05 GMT-0700") + " (" + name + ")"
}

func (env *Env) millis(t time.Time) goja.Value { return env.Int(t.UnixMilli()) }
