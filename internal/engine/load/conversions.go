package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/engine/convert"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/timelib"
)

// zone returns nil if the key is not given.
func (m mapping) zone(key string) *time.Location {
	if m.optional(key) == "" {
		return nil
	}
	zone, err := timelib.LoadZone(m.optional(key))
	m.check(key, err)
	return zone
}

func (m mapping) path(key, text string) event.Path {
	path, err := event.ParsePath(text)
	m.check(key, err)
	return path
}

const customName = "custom"

// format reads the name under key, and for "custom" the pattern or Go layout beside it.
func (m mapping) format(key, name string, extra ...string) convert.Format {
	layoutKey := key + "_custom"
	if name == customName {
		compile := convert.GoLayout
		if strings.Contains(m.required(layoutKey), "%") {
			compile = convert.Pattern
		}
		format, err := compile(m.required(layoutKey))
		m.check(layoutKey, err)
		return format
	}
	format, err := convert.Named(name, append(extra, customName)...)
	m.check(key, err)
	if m.optional(layoutKey) != "" {
		m.refuse(layoutKey, fmt.Sprintf("%s is given, but %s is %s and not custom", layoutKey, key, name))
	}
	return format
}

func (*loader) readConvertTimestamp(m mapping) engine.Step {
	source := m.required("source_key")
	c := &convert.Conversion{
		Moves:    []convert.Move{{Source: m.path("source_key", source), Target: m.path("target_key", cmp.Or(m.optional("target_key"), source))}},
		From:     m.format("source_format", cmp.Or(m.optional("source_format"), convert.Auto), convert.Auto),
		To:       m.format("target_format", m.required("target_format")),
		FromZone: m.zone("source_timezone"),
		ToZone:   cmp.Or(m.zone("target_timezone"), time.UTC),
	}
	m.check("source_format_custom", c.From.CheckReading())
	m.check("target_format_custom", c.To.CheckWriting(c.ToZone))
	return engine.Step{Conversion: c}
}

var epochUnits = map[string]timelib.Unit{
	"D": timelib.Days, "s": timelib.Seconds, "ms": timelib.Milliseconds, "us": timelib.Microseconds, "ns": timelib.Nanoseconds,
}

func (*loader) readConvertTimestamps(m mapping) engine.Step {
	zone := m.zone("timezone")
	c := &convert.Conversion{
		From: m.format("", convert.Auto, convert.Auto), FromZone: zone,
		To: m.format("", "rfc3339_nano"), ToZone: cmp.Or(zone, time.UTC),
		Applies: m.streamFilter(), Guess: true,
	}
	fields := m.texts("field_names")
	if len(fields) == 0 || slices.Contains(fields, "") {
		m.refuse("field_names", m.what+" needs field_names, a list of names")
	}
	for _, field := range fields {
		c.Moves = append(c.Moves, convert.Move{Source: convert.ColumnPath(field), Target: convert.ColumnPath(field)})
	}
	switch pattern, unit := m.optional("format"), m.optional("unit"); {
	case pattern != "" && unit != "":
		m.refuse("unit", "unit and format cannot both be given: unit is for numbers, and format for text")
	case pattern != "":
		var err error
		c.From, err = convert.Pattern(pattern)
		m.check("format", cmp.Or(err, c.From.CheckReading()))
	case unit != "":
		if _, ok := epochUnits[unit]; !ok {
			m.refuse("unit", fmt.Sprintf("unknown unit %q; the choices are D, s, ms, us and ns", unit))
		}
		c.From = convert.Epoch("of epoch "+epochUnits[unit].String(), epochUnits[unit])
	}
	return engine.Step{Conversion: c}
}

// streamFilter returns nil if every event is to be converted.
func (m mapping) streamFilter() func(*event.Object) bool {
	type stream struct{ asset, name string }
	var streams []stream
	everything := m.entry("filter_stream") == nil
	for _, entry := range m.texts("filter_stream") {
		asset, name, _ := strings.Cut(entry, ":")
		if entry == "*" {
			everything = true
		} else if asset == "" || name == "" {
			m.refuse("filter_stream", fmt.Sprintf("filter_stream: %q is not *, asset:stream or asset:*", entry))
		}
		streams = append(streams, stream{asset, name})
	}
	if everything {
		return nil
	}
	if len(streams) == 0 {
		m.refuse("filter_stream", `filter_stream is empty, so nothing would be converted; ["*"] converts everything`)
	}
	assetField, streamField := convert.ColumnPath(cmp.Or(m.optional("asset_field"), "asset")), convert.ColumnPath(cmp.Or(m.optional("stream_field"), "stream"))
	return func(ev *event.Object) bool {
		asset, name := assetField.Get(ev).Text(), streamField.Get(ev).Text()
		return slices.ContainsFunc(streams, func(s stream) bool {
			return (s.asset == "*" || s.asset == asset) && (s.name == "*" || s.name == name)
		})
	}
}

func (*loader) readDatetimeFromString(m mapping) engine.Step {
	return engine.Step{Conversion: &convert.Conversion{
		Moves:     []convert.Move{{Source: convert.ColumnPath(m.required("field")), Target: convert.ColumnPath("timestringInMillis")}},
		From:      convert.ISO,
		To:        convert.Epoch("unix_milli", timelib.Milliseconds),
		FromZone:  m.zone("timezone"),
		ToZone:    time.UTC,
		ZoneKey:   "timeZone",
		Stateless: true,
	}}
}
