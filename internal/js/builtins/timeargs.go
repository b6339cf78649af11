package builtins

import (
	"cmp"
	"time"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/diag/notice"
	"github.com/restamp/restamp/timelib"
)

// zoneArgument reads a `utc` argument: true or absent, false for local time, or a name. It is nil for bad data.
func (env *Env) zoneArgument(v goja.Value) *time.Location {
	switch {
	case goja.IsUndefined(v):
		return time.UTC
	case goja.IsString(v):
		return env.namedZone(v)
	case v.ToBoolean():
		return time.UTC
	case goja.IsNull(v):
		return nil
	}
	return env.localZone()
}

// localZone is "local time" for the event in hand.
func (env *Env) localZone() *time.Location { return cmp.Or(env.InputZone, env.Zone) }

func (env *Env) namedZone(v goja.Value) *time.Location {
	if !goja.IsString(v) {
		return nil
	}
	return env.zones.Get(v.String(), func(name string) *time.Location {
		zone, _ := timelib.LoadZone(name)
		return zone
	})
}

// formatArgument is nil for a missing format, and throws for a wrong one.
func (env *Env) formatArgument(v goja.Value) *timelib.Format {
	if !goja.IsString(v) || !v.ToBoolean() {
		return nil
	}
	return env.formats.Get(v.String(), func(text string) *timelib.Format {
		format, err := timelib.Compile(text)
		env.refuse(err)
		return format
	})
}

func (env *Env) defaultsIn(zone *time.Location) *timelib.Defaults {
	env.Defaults.Zone, env.Defaults.Offsets = zone, &env.offsets
	return &env.Defaults
}

// mayOverlookZone reports whether reading zoneless text now would call for notice.ReadAsUTC.
func (env *Env) mayOverlookZone(zoneOmitted bool) bool {
	return zoneOmitted && env.InputZone != nil && env.InputZone != time.UTC && !env.Notices.Said(notice.ReadAsUTC)
}

// recognise reads text with [timelib.Parse] or [timelib.Find], in the date order that the event's input proves.
func (env *Env) recognise(read timelib.Reader, text string, zone *time.Location) (m timelib.Match, err error) {
	d := env.defaultsIn(zone)
	m, err = read(text, d)
	if d.Order != timelib.OrderAuto || !m.DependsOnOrder() || env.Series == nil {
		return m, err
	}
	d.Order = env.Series.Order(m)
	if d.Order == m.Order && err == nil {
		m.OrderGuessed = false
	} else if d.Order != timelib.OrderAuto {
		m, err = read(text, d)
	}
	d.Order = timelib.OrderAuto
	return m, err
}

// accept gives any notice that a match calls for, and reports whether there is a match.
func (env *Env) accept(m *timelib.Match, err error, zoneOmitted bool) bool {
	if err != nil {
		env.Notices.Unread(err)
		return false
	}
	if m.OrderGuessed {
		env.Notices.Say(notice.OrderGuessed)
	}
	if m.Repeated {
		env.Notices.Say(notice.RepeatedHour)
	}
	if m.ZoneAssumed && env.mayOverlookZone(zoneOmitted) {
		env.Notices.Say(notice.ReadAsUTC)
	}
	return true
}

// instant reads a Date, a timestamp in text, a BigInt or a number of numberUnit. It
// returns the unit of a number or a BigInt.
func (env *Env) instant(v goja.Value, numberUnit timelib.Unit) (t time.Time, unit timelib.Unit, ok bool) {
	var err error
	switch {
	case goja.IsNumber(v):
		t, unit, err = timelib.FromEpoch(v.ToFloat(), numberUnit)
	case goja.IsString(v):
		m, err := env.recognise(timelib.Parse, v.String(), time.UTC)
		return m.Time, timelib.UnitAuto, env.accept(&m, err, true)
	case goja.IsBigInt(v):
		t, unit, err = timelib.ParseEpoch(v.String(), timelib.UnitAuto)
	default:
		t, ok = env.TimeOf(v)
		return t, timelib.UnitAuto, ok
	}
	return t, unit, err == nil
}
