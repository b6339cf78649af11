package js

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/event"
)

var eventField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`__e\.([\w.]*\w)`) })

func (w *Worker) hint(e *diag.Error) string {
	const keep = "to keep a value from one event to the next, put it in C.state"
	name, undefined := strings.CutSuffix(strings.TrimPrefix(e.Message, "ReferenceError: "), " is not defined")
	switch {
	case undefined && slices.Contains([]string{"Promise", "setTimeout", "setInterval", "fetch", "process", "Buffer", "Intl"}, name):
		return "scripts have no promises, timers, network, files, environment or Intl; `restamp doc` lists what they have"
	case undefined && name == "require":
		return "use import, at the top of the script"
	case undefined && isAssignedIn(e.Source, name):
		return "declare it with let or const; " + keep
	case undefined:
		return "for a field of the event write __e." + name + "; a variable must be declared with let or const"
	case strings.Contains(e.Message, "Cannot convert undefined or null to object"):
		return "a field may be missing; `__e.user ??= {}` makes one before it is written to"
	case strings.Contains(e.Message, "backtracking stack"):
		return "the text is too long for this regular expression; repeat a class, as in [^x]+, rather than a group, or raise {MaxMemory}"
	case strings.Contains(e.Message, "arrays would take more"):
		return "raise {MaxMemory}"
	case strings.Contains(e.Message, "not extensible"), strings.Contains(e.Message, "read only property"):
		return "frozen objects and built-ins cannot be changed, by the script or through a key such as constructor; " + keep
	case strings.Contains(e.Message, "BigInt") && strings.HasPrefix(e.Message, "TypeError"):
		return "an integer beyond 2^53 is read as a BigInt, to keep its digits; for arithmetic use Number(" + w.longIntegerIn(e.Source) + ")"
	}
	return ""
}

func isAssignedIn(line, variable string) bool {
	name := regexp.QuoteMeta(variable)
	assigned, _ := regexp.MatchString(`(?:^|[^.\w])`+name+`\s*(?:[-+*/|&?]*=(?:[^=]|$)|\+\+|--)|(?:\+\+|--)`+name, line)
	return assigned
}

// longIntegerIn returns the field on a line of the script that holds a long integer.
func (w *Worker) longIntegerIn(source string) string {
	for _, field := range eventField().FindAllStringSubmatch(source, -1) {
		if path, err := event.ParsePath(field[1]); err == nil && w.target != nil {
			if v := path.Get(w.target); v.Kind() == event.Number && len(v.Text()) > 15 {
				return field[0]
			}
		}
	}
	return "value"
}
