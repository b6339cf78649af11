package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/termtext"
	"github.com/restamp/restamp/timelib"
)

// maxStages keeps the command readable for a file with dozens of time fields.
const maxStages = 8

// command returns a shell pipeline that normalises the fields. Each has a
// stage of its own, since each may need a different date order.
func (s *survey) command(fields []Field) string {
	var stages []string
	for i, f := range worthNormalising(fields) {
		args := slices.Concat(s.conversionArgs(f), s.defaultsArgs(f, i == 0))
		if i == 0 {
			args = append(args, s.options.InputArgs...)
		}
		for j, arg := range args {
			args[j] = shellQuote(arg)
		}
		stages = append(stages, "restamp "+strings.Join(args, " "))
	}
	return strings.Join(stages, " |\n  ")
}

// worthNormalising leaves out text that mentions a time, such as a message,
// where another field says when the event happened.
func worthNormalising(fields []Field) []Field {
	var chosen []Field
	for _, f := range fields {
		if f.Read > 0 && (!f.Embedded || f.path.isRaw()) && len(chosen) < maxStages {
			chosen = append(chosen, f)
		}
	}
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Read > 0 }); chosen == nil && i >= 0 {
		return fields[i : i+1]
	}
	return chosen
}

func (s *survey) conversionArgs(f Field) []string {
	zoneGiven := s.options.Defaults.Zone != nil
	if !f.Embedded && f.path.firstArray() < 0 {
		args := []string{"convert", "--field", f.Path}
		if f.Zone != nil || zoneGiven {
			args = append(args, "--from-tz", s.zoneName())
		}
		return args
	}

	zone := ""
	if f.Zone != nil || zoneGiven {
		zone = jsString(s.zoneName())
	}
	statement := func(value, guarded string) string {
		args := strings.TrimSuffix(guarded+", "+zone, ", ")
		return fmt.Sprintf("const t = C.Time.parse(%s); if (t !== null) %s = t", args, value)
	}
	if f.Embedded {
		statement = func(_, guarded string) string {
			return fmt.Sprintf("const t = C.Time.timestampFinder(%s).find(%s); if (t !== null) __e.%s ??= new Date(t)",
				zone, guarded, s.unusedKey())
		}
	}
	return []string{"run", "-e", forEachValue("__e", f.path, statement)}
}

// unusedKey returns a name for a new field that no event has.
func (s *survey) unusedKey() string {
	key := "timestamp"
	for n := 2; s.root.children[key] != nil; n++ {
		key = "timestamp_" + strconv.Itoa(n)
	}
	return key
}

// forEachValue returns JavaScript that runs a statement for each value at a
// path below base. The statement gets the value's expression twice: to assign
// to, and guarded against a missing parent.
func forEachValue(base string, p path, statement func(value, guarded string) string) string {
	keys, array := p, p.firstArray()
	if array >= 0 {
		keys = p[:array]
	}
	value, guarded := base, base
	for _, s := range keys {
		access := "[" + jsString(s.key) + "]"
		if isMadeOf(s.key, "_") && (s.key[0] < '0' || s.key[0] > '9') {
			access = "." + s.key
		}
		if value += access; guarded != "__e" {
			access = "?." + strings.TrimPrefix(access, ".")
		}
		guarded += access
	}
	if array < 0 {
		return statement(value, guarded)
	}
	return guarded + "?.forEach?.((_, i, items) => { " + forEachValue("items[i]", p[array+1:], statement) + " })"
}

func jsString(text string) string { return string(event.AppendQuoted(nil, text)) }

// defaultsArgs returns the flags that make a stage read a field as the report did.
func (s *survey) defaultsArgs(f Field, readsFiles bool) (args []string) {
	given := s.options.Defaults
	if f.Order != nil && f.Order.Used != timelib.OrderAuto.String() {
		args = append(args, "--date-order", f.Order.Used)
	}
	switch {
	case f.Year == nil:
	case given.Year != 0:
		args = append(args, "--year", strconv.Itoa(given.Year))
	case given.Now.IsZero() && !readsFiles && !s.defaults.Reference.IsZero():
		// A pipe has no modification time.
		args = append(args, "--now", formatTime(s.defaults.Reference))
	}
	if !given.Now.IsZero() && (f.Year != nil || f.Embedded) {
		args = append(args, "--now", formatTime(given.Now))
	}
	return args
}

// shellQuote makes text one word for a shell, and safe to show on a terminal.
func shellQuote(text string) string {
	switch {
	case isMadeOf(text, "_-+./:@,"):
		return text
	case termtext.Safe(text) == text && !strings.Contains(text, "\t"):
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	quoted := []byte("$'")
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' || c == '!' {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + "'"
}

// isMadeOf reports whether text is not empty and has only ASCII letters, digits and the given marks.
func isMadeOf(text, marks string) bool {
	const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return text != "" && strings.Trim(text, alphanumerics+marks) == ""
}
