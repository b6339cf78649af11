package builtins

import (
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/jsvalue"
	"github.com/restamp/restamp/timelib"
)

// installDate mends goja's Date where it is slow or silently wrong.
func (env *Env) installDate() {
	env.date = jsvalue.Lookup(env.VM, "Date")
	prototype := jsvalue.Lookup(env.VM, "Date", "prototype")
	env.getTime = jsvalue.NativeOf(prototype.Get("getTime"))
	env.Replace(prototype, "toISOString", func(original jsvalue.Native) jsvalue.Native {
		return func(call goja.FunctionCall) goja.Value {
			if t, ok := env.timeOfDate(call.This); ok {
				return env.text(timelib.AppendISO(env.scratch, t))
			}
			return original(call)
		}
	})
	for _, name := range []string{"toLocaleString", "toLocaleDateString", "toLocaleTimeString"} {
		env.Replace(prototype, name, func(original jsvalue.Native) jsvalue.Native {
			return func(call goja.FunctionCall) goja.Value {
				if !goja.IsUndefined(call.Argument(0)) || !goja.IsUndefined(call.Argument(1)) {
					env.Throw("TypeError", "%s would ignore the locale and timeZone, since there is no Intl; use C.Time.strftime(date, format, zone)", name)
				}
				return original(call)
			}
		})
	}
}

// timeOfDate returns the time of a valid Date.
func (env *Env) timeOfDate(v goja.Value) (time.Time, bool) {
	if o, ok := v.(*goja.Object); !ok || o.ClassName() != "Date" {
		return time.Time{}, false
	}
	epochMillis := env.getTime(goja.FunctionCall{This: v}).ToFloat()
	return time.UnixMilli(int64(epochMillis)).UTC(), !math.IsNaN(epochMillis)
}

func (env *Env) newDate(t time.Time) goja.Value {
	env.argument[0] = env.millis(t)
	date, err := env.VM.New(env.date, env.argument[:]...)
	jsvalue.Must(err)
	return date
}

func (env *Env) millis(t time.Time) goja.Value { return env.Int(t.UnixMilli()) }
