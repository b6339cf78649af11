package timelib_test

import (
	"testing"
	"time"

	"github.com/restamp/restamp/timelib"
)

func mustCompile(tb testing.TB, format string) *timelib.Format {
	tb.Helper()
	f, err := timelib.Compile(format)
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

func mustLoad(tb testing.TB, name string) *time.Location {
	tb.Helper()
	zone, err := timelib.LoadZone(name)
	if err != nil {
		tb.Fatal(err)
	}
	return zone
}
