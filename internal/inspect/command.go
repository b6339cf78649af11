package inspect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/restamp/restamp/internal/engine/convert"
	"github.com/restamp/restamp/timelib"
)

// mostConverted is how many fields a command may name. Beyond that it takes only the event's time.
const mostConverted = 8

// A stage is one command of the suggested pipeline.
type stage struct {
	args   []string
	fields []Field // that it reads
}

// mergeCommand returns the command that merges the inputs as the report read them.
func (in *inspection) mergeCommand() string {
	return shellCommand(slices.Concat([]string{"restamp", "merge"}, in.TimeArgs, in.InputArgs, in.Paths))
}

// normaliseCommand returns a shell pipeline that normalises the timestamps, and loses nothing by it.
func (in *inspection) normaliseCommand(r *Report) string {
	times := stage{args: []string{"convert"}}
	dates := stage{args: []string{"convert", "--to", "date"}} // Midnight in another zone would be another day.
	var scripts []stage
	timeIsDone := false
	for _, f := range r.Fields {
		isTime := len(r.TimeSources) == 1 && r.TimeSources[0].Path == f.Path
		hasClockApart := slices.ContainsFunc(r.TimeSources, func(s TimeSource) bool { return s.Path == f.Path && s.Clock != "" })
		isDate := f.tally.datesAlone == f.Read
		switch {
		case f.Read == 0, f.Embedded, f.unsureNumbers, hasClockApart:
			continue
		case f.path.firstArray() >= 0:
			// A script's dates end at the millisecond, and it would guess an order.
			if !isDate && !f.tally.finerThanMillis && len(f.tally.zones) <= 1 && (f.Order == nil || f.Order.Verdict == Proven) {
				scripts = append(scripts, stage{[]string{"run", "-e", arrayScript(f)}, []Field{f}})
			}
		case !isDate:
			times.add(f)
		case len(f.Layouts) > 1 || f.Layouts[0].Format != "%Y-%m-%d":
			dates.add(f)
		}
		timeIsDone = timeIsDone || isTime
	}
	stages := slices.DeleteFunc(append([]stage{times, dates}, scripts...), func(st stage) bool { return len(st.fields) == 0 })
	if len(times.fields)+len(dates.fields)+len(scripts) > mostConverted {
		stages, timeIsDone = nil, false
	}
	if !timeIsDone && r.Time != nil && r.Time.Read+r.Time.tally.order.doubted > 0 && (len(stages) == 0 || !hasAll(times.fields, r.TimeSources)) {
		own := stage{args: []string{"convert"}, fields: []Field{*r.Time}}
		if key := in.unusedKey(); key != convert.DefaultInto {
			own.args = append(own.args, "--into", key)
		}
		stages = slices.Insert(stages, 0, own)
	}

	var commands []string
	for i, st := range stages {
		if args, possible := in.arguments(st, i == 0); possible {
			commands = append(commands, shellCommand(args))
		}
	}
	return strings.Join(commands, " |\n  ")
}

func (st *stage) add(f Field) {
	st.args, st.fields = append(st.args, "--field", f.Path), append(st.fields, f)
}

func hasAll(fields []Field, sources []TimeSource) bool {
	return !slices.ContainsFunc(sources, func(source TimeSource) bool {
		return source.Clock != "" || !slices.ContainsFunc(fields, func(f Field) bool { return f.Path == source.Path })
	})
}

// arguments returns a command that reads the stage's fields as the report did. A later stage reads a
// pipe, which has no name or age, so it is not possible if the files differ in what those give.
func (in *inspection) arguments(st stage, isFirst bool) (args []string, possible bool) {
	var zones, orders []string
	yearless := false
	for _, f := range st.fields {
		if f.tally.datesAlone < f.Read || f.path == nil {
			for _, zone := range f.tally.zones {
				zones = including(zones, zone)
			}
		}
		if f.Order != nil && f.Order.guessed {
			orders = including(orders, timelib.OrderAuto.String())
		} else if f.Order != nil {
			orders = including(orders, f.Order.Used)
		}
		yearless = yearless || f.Year != nil
	}
	args = append([]string{"restamp"}, st.args...)
	if isFirst {
		args = append(args, in.TimeArgs...)
	}
	lacks := func(flag string) bool { return !slices.Contains(args, flag) }
	if len(zones) == 1 && lacks("--tz") && st.args[0] == "convert" {
		args = append(args, "--from-tz", zones[0])
	}
	if len(orders) == 1 && orders[0] != timelib.OrderAuto.String() && lacks("--date-order") {
		args = append(args, "--date-order", orders[0])
	}
	if isFirst {
		return slices.Concat(args, in.InputArgs, in.Paths), true
	}
	switch {
	case !yearless:
	case len(in.sources) > 1:
		return nil, false
	case in.Time.Year != 0:
		args = append(args, "--year", strconv.Itoa(in.Time.Year))
	case in.Time.Now != nil:
		args = append(args, "--now", formatTime(in.now))
	case !in.sources[0].ModTime.IsZero():
		args = append(args, "--now", formatTime(in.sources[0].ModTime))
	}
	return args, len(zones) <= 1 && (len(orders) == 0 || len(in.sources) == 1 || !lacks("--date-order"))
}

// unusedKey returns a name for a new field that no event has.
func (in *inspection) unusedKey() string {
	key := convert.DefaultInto
	for n := 2; slices.ContainsFunc(in.surveys, func(s *survey) bool { return s.root.children[key] != nil }); n++ {
		key = convert.DefaultInto + strconv.Itoa(n)
	}
	return key
}
