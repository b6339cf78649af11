package inspect

import (
	"fmt"
	"strings"

	"github.com/restamp/restamp/internal/event"
)

// arrayScript returns JavaScript that converts the items of an array in place, which restamp convert cannot reach.
func arrayScript(f Field) string {
	zone := ""
	if len(f.tally.zones) > 0 {
		zone = ", " + jsString(f.tally.zones[0])
	}
	return forEachValue("__e", f.path, func(value, guarded string) string {
		return fmt.Sprintf("const t = C.Time.parse(%s%s); if (t !== null) %s = t", guarded, zone, value)
	})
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
		value += access
		if guarded != "__e" {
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
