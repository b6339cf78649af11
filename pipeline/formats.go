package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/restamp/restamp/internal/notice"
	"github.com/restamp/restamp/internal/suggest"
	"github.com/restamp/restamp/timelib"
)

// timeFormat is one way to spell a time.
type timeFormat struct {
	name string
	// read is nil for auto, which is the only format that can guess.
	read  func(text string, d *timelib.Defaults) (time.Time, error)
	write func(dst []byte, t time.Time) []byte
	// number is set if what write makes is a JSON number rather than a string.
	number bool
}

const (
	autoName   = "auto"
	customName = "custom"
	// iso8601Layout prints the real offset, where a literal Z would misname any zone but UTC.
	iso8601Layout = "2006-01-02T15:04:05.000Z07:00"
)

var namedFormats = []struct {
	name, layout string
	unit         timelib.Unit
}{
	{name: "rfc3339", layout: time.RFC3339},
	{name: "rfc3339_nano", layout: time.RFC3339Nano},
	{name: "iso8601", layout: iso8601Layout},
	{name: "unix", unit: timelib.Seconds},
	{name: "unix_milli", unit: timelib.Milliseconds},
	{name: "unix_micro", unit: timelib.Microseconds},
	{name: "unix_nano", unit: timelib.Nanoseconds},
	{name: "rfc1123", layout: time.RFC1123},
	{name: "rfc1123z", layout: time.RFC1123Z},
	{name: "ansic", layout: time.ANSIC},
	{name: "date", layout: time.DateOnly},
	{name: "time", layout: time.TimeOnly},
	{name: "datetime", layout: time.DateTime},
}

// FormatNames returns the named formats that a [Conversion] can read and write.
func FormatNames() []string {
	names := make([]string, len(namedFormats))
	for i, f := range namedFormats {
		names[i] = f.name
	}
	return names
}

// namedFormat lists the others in its error, with any extra names that the caller takes.
func namedFormat(name string, extra ...string) (timeFormat, error) {
	if name == autoName {
		if !slices.Contains(extra, autoName) {
			return timeFormat{}, errors.New("auto is only for reading; name the format to write")
		}
		return timeFormat{name: name}, nil
	}
	i := slices.Index(FormatNames(), name)
	if i < 0 {
		return timeFormat{}, fmt.Errorf("unknown format %q; %s", name, suggest.Hint(name, append(FormatNames(), extra...)))
	}
	if namedFormats[i].layout == "" {
		return epochFormat(name, namedFormats[i].unit), nil
	}
	format, err := goLayoutFormat(namedFormats[i].layout)
	if format.name = name; namedFormats[i].layout == iso8601Layout {
		format.read = timelib.ParseISO
	}
	return format, err
}

func epochFormat(name string, unit timelib.Unit) timeFormat {
	return timeFormat{
		name: name,
		read: func(text string, _ *timelib.Defaults) (time.Time, error) {
			t, _, err := timelib.ParseEpoch(text, unit)
			return t, err
		},
		write:  func(dst []byte, t time.Time) []byte { return timelib.AppendEpoch(dst, t, unit) },
		number: true,
	}
}

func goLayoutFormat(layout string) (timeFormat, error) {
	format, err := timelib.CompileGoLayout(layout)
	if err != nil {
		return timeFormat{}, err
	}
	write := format.Append
	if strings.Contains(layout, "07") && !strings.Contains(layout, "070000") && !strings.Contains(layout, "07:00:00") {
		write = func(dst []byte, t time.Time) []byte { return format.Append(dst, withWholeMinuteOffset(t)) }
	}
	return timeFormat{name: layout, read: format.Parse, write: write}, nil
}

// withWholeMinuteOffset keeps the instant right where a layout would cut the seconds off
// an offset, as those of local mean time have.
func withWholeMinuteOffset(t time.Time) time.Time {
	if t.Location() == time.UTC {
		return t
	}
	if name, offset := t.Zone(); offset%60 != 0 {
		return t.In(time.FixedZone(name, offset-offset%60))
	}
	return t
}

func patternFormat(pattern string) (timeFormat, error) {
	if !strings.Contains(pattern, "%") {
		return timeFormat{}, fmt.Errorf("the format %q has no tokens; write it like %%Y-%%m-%%d %%H:%%M:%%S", pattern)
	}
	format, err := timelib.Compile(pattern)
	if err != nil {
		return timeFormat{}, err
	}
	return timeFormat{name: pattern, read: format.Parse, write: format.Append}, nil
}

func (f *timeFormat) parse(text string, d *timelib.Defaults, notices *notice.Board) (time.Time, error) {
	if f.read != nil {
		return f.read(strings.TrimSpace(text), d)
	}
	m, err := timelib.Parse(text, d)
	if err == nil && m.OrderGuessed {
		notices.Say(notice.OrderGuessed)
	}
	return m.Time, err
}
