package timelib_test

import (
	"math"
	"math/big"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/restamp/restamp/timelib"
)

var unitNanos = map[timelib.Unit]int64{
	timelib.Days: 86400e9, timelib.Seconds: 1e9, timelib.Milliseconds: 1e6, timelib.Microseconds: 1e3, timelib.Nanoseconds: 1,
}

var units = []timelib.Unit{timelib.Days, timelib.Seconds, timelib.Milliseconds, timelib.Microseconds, timelib.Nanoseconds}

func epochNanos(t time.Time) *big.Int {
	nanos := new(big.Int).Mul(big.NewInt(t.Unix()), big.NewInt(1e9))
	return nanos.Add(nanos, big.NewInt(int64(t.Nanosecond())))
}

func TestUnitFollowsTheDigits(t *testing.T) {
	for text, want := range map[string]string{
		"0": "seconds", "99999999999.9": "seconds", "-99999999999": "seconds", "0001709634030000e-3": "seconds",
		"100000000000": "milliseconds", "99999999999999": "milliseconds", "1.7e12": "milliseconds",
		"100000000000000": "nanoseconds", "1000000000000000": "microseconds", "10000000000000000": "nanoseconds",
	} {
		if _, unit, err := timelib.ParseEpoch(text, timelib.UnitAuto); err != nil || unit.String() != want {
			t.Errorf("ParseEpoch(%q) uses %v, %v; want %s", text, unit, err, want)
		}
		n, _, _ := big.ParseFloat(text, 10, 53, big.ToNearestEven)
		float, _ := n.Float64()
		if _, unit, err := timelib.FromEpoch(float, timelib.UnitAuto); err != nil || unit.String() != want {
			t.Errorf("FromEpoch(%v) uses %v, %v; want %s", float, unit, err, want)
		}
	}
}

func TestParseEpochRefusesOtherText(t *testing.T) {
	for _, text := range []string{"", "-", ".", "1e", "1e+", " 1", "1 ", "0x10", "1_000", "1.2.3", "NaN", "1e99999", "8640000000000.001"} {
		if got, _, err := timelib.ParseEpoch(text, timelib.Seconds); outcome(got, err) != noMatch {
			t.Errorf("ParseEpoch(%q) = %v, %v", text, got, err)
		}
	}
}

func TestParseEpochIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+]?[0-9]{1,22}(\.[0-9]{1,14})?(e-?[0-4])?`).Draw(t, "text")
		unit := rapid.SampledFrom(units).Draw(t, "unit")
		exact, _ := new(big.Rat).SetString(text)
		exact.Mul(exact, big.NewRat(unitNanos[unit], 1))
		want := new(big.Int).Div(exact.Num(), exact.Denom())
		inRange := want.CmpAbs(epochNanos(time.Unix(8.64e12, 0))) <= 0
		got, _, err := timelib.ParseEpoch(text, unit)
		if inRange != (err == nil) || inRange && epochNanos(got).Cmp(want) != 0 {
			t.Fatalf("got %v, %v; want %v", epochNanos(got), err, want)
		}
	})
}

func TestAppendEpochIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		instant := rapid.OneOf(instants(-270000, 270000), instants(1969, 1970)).Draw(t, "time")
		for _, unit := range units {
			want := new(big.Int).Div(epochNanos(instant), big.NewInt(unitNanos[unit])).String()
			if got := string(timelib.AppendEpoch(nil, instant, unit)); got != want {
				t.Fatalf("in %v got %s, want %s", unit, got, want)
			}
		}
	})
}

func TestFromEpoch(t *testing.T) {
	for _, test := range []struct {
		n    float64
		unit timelib.Unit
		want string
	}{
		{-0.5, timelib.UnitAuto, "1969-12-31 23:59:59.5"},
		{0.9999996, timelib.Seconds, "1970-01-01 00:00:01"},
		{-1, timelib.Milliseconds, "1969-12-31 23:59:59.999"},
		{1709634030123.5, timelib.UnitAuto, "2024-03-05 10:20:30.1235"},
		{1709634030123456, timelib.UnitAuto, "2024-03-05 10:20:30.123456"},
		{1709634030123e6, timelib.UnitAuto, "2024-03-05 10:20:30.123"},
		{19787.5, timelib.Days, "2024-03-05 12:00:00"},
		{8.64e15 + 1, timelib.Milliseconds, noMatch},
		{1e300, timelib.UnitAuto, noMatch},
		{math.NaN(), timelib.Seconds, noMatch},
		{math.Inf(-1), timelib.UnitAuto, noMatch},
	} {
		if got, _, err := timelib.FromEpoch(test.n, test.unit); outcome(got, err) != test.want {
			t.Errorf("%v %v = %s, want %s", test.n, test.unit, outcome(got, err), test.want)
		}
	}
}

func TestDividingByAThousandLosesNoMillisecond(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		millis := instants(1, 9999).Draw(t, "time").UnixMilli()
		if got, _, err := timelib.FromEpoch(float64(millis)/1000, timelib.Seconds); err != nil || !got.Equal(time.UnixMilli(millis)) {
			t.Fatalf("%d ms comes back as %v, %v", millis, got, err)
		}
	})
}
