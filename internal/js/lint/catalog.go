package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/js/builtins"
)

// These stand for what C.Time.timestampFinder, and C.Lookup and its kin, return.
const finderName, tableName = "C.Time.timestampFinder()", "C.Lookup()"

// catalog is what the declarations of the built-ins say about their use.
type catalog struct {
	// members lists the properties of each object that cannot be given more. "" holds the globals.
	members    map[string][]string
	signatures map[string]signature
	// settable has the full names of the members that a script may assign to.
	settable map[string]bool
}

type signature struct {
	parameters []parameter
	// failure is null or undefined for a function that gives that for bad data.
	failure kind
	checks  builtins.Checks
}

type parameter struct {
	name     string
	optional bool
	rest     bool     // it takes all further arguments
	callback bool     // it takes a function
	options  []string // the properties that it may have, if it is an object of options
}

func newCatalog(hostFunctions []string) *catalog {
	c := &catalog{members: map[string][]string{}, signatures: map[string]signature{}, settable: map[string]bool{"C.state": true}}
	for _, name := range hostFunctions {
		c.addName(name)
	}
	parameters := regexp.MustCompile(`[(,] ?(\.\.\.)?(\w+)(\??): ({[^}]*}|\()?`)
	properties := regexp.MustCompile(`[{;] (?:readonly )?(\w+)([^;}]*[^;} ])`)
	var add func(name, declared string, checks builtins.Checks)
	add = func(name, declared string, checks builtins.Checks) {
		c.addName(name)
		if list, result, isFunction := strings.Cut(declared, "): "); isFunction {
			s := signature{failure: failureOf(result), checks: checks}
			for _, match := range parameters.FindAllStringSubmatch(list, -1) {
				p := parameter{name: match[2], optional: match[1]+match[3] != "", rest: match[1] != "", callback: match[4] == "("}
				for _, option := range properties.FindAllStringSubmatch(match[4], -1) {
					p.options = append(p.options, option[1])
				}
				s.parameters = append(s.parameters, p)
			}
			c.signatures[name] = s
			name, declared = name+"()", result
		}
		if strings.HasPrefix(declared, "{") {
			for _, match := range properties.FindAllStringSubmatch(declared, -1) {
				add(name+"."+match[1], match[2], nil)
				c.settable[name+"."+match[1]] = match[2][0] == ':' && !strings.Contains(match[0], "readonly ")
			}
		}
	}
	for _, entry := range builtins.Entries() {
		if len(entry.Members) > 0 { // a class, which is not judged
			c.addName(entry.Name)
		} else {
			add(entry.Name, entry.Type, entry.Checks)
		}
	}
	add(tableName+".match", "(value: unknown, columns?: unknown): unknown", nil)
	return c
}

func failureOf(result string) kind {
	switch {
	case strings.HasSuffix(result, "| null"):
		return null
	case strings.HasSuffix(result, "| undefined"):
		return undefined
	}
	return unknown
}

// addName makes a dotted name, and each name above it, a member of its owner.
func (c *catalog) addName(name string) {
	for name != "" && !strings.HasSuffix(name, "()") {
		dot := strings.LastIndexByte(name, '.')
		owner, member := name[:max(dot, 0)], name[dot+1:]
		if !slices.Contains(c.members[owner], member) {
			c.members[owner] = append(c.members[owner], member)
		}
		name = owner
	}
}

// elsewhere returns the full name of a built-in that has this last part, or "".
func (c *catalog) elsewhere(member string) string {
	var found []string
	for name := range c.signatures {
		if strings.HasPrefix(name, "C.") && strings.HasSuffix(name, "."+member) {
			found = append(found, name)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
