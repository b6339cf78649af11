package jsvalue

import (
	"slices"
	"strings"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
)

// pattern runs a regular expression with the engine that goja uses, but
// without allocating for the text, the captures or the result.
type pattern struct {
	*Codec
	engine              *regexp2.Regexp
	global, looksAround bool
	names               []string // of the groups, or nil if none has one
	groups              int      // counting the whole match
	runes               []rune
	captures            []int // start and end of each group of each match; -1 for a group that took no part
	result              []byte
}

// matchDetails are the named properties of what exec returns.
type matchDetails [len(matchDetailNames)]goja.Value

var matchDetailNames = [...]string{"index", "input", "groups"}

var patternOptions = map[rune]regexp2.RegexOptions{'g': 0, 'i': regexp2.IgnoreCase, 'm': regexp2.Multiline, 's': regexp2.Singleline}

// Pattern takes a RegExp that is made once and never escapes, and returns one that does
// the same faster. It is only tested or executed if it is not global.
func (c *Codec) Pattern(call goja.FunctionCall) goja.Value {
	original := call.Arguments[0].(*goja.Object)
	source, flags := original.Get("source").String(), original.Get("flags").String()
	options := regexp2.ECMAScript
	for _, flag := range flags {
		option, ok := patternOptions[flag]
		if !ok {
			return original
		}
		options |= option
	}
	engine, err := regexp2.Compile(source, options, regexp2.OptionMaxBacktrackingStackSize(c.Limits.Items))
	if err != nil || !isASCII(source) {
		return original
	}
	p := &pattern{Codec: c, engine: engine, global: strings.Contains(flags, "g"), groups: len(engine.GetGroupNumbers())}
	p.looksAround = strings.Contains(source, "(?=") || strings.Contains(source, "(?<=")
	for i := range p.groups {
		p.names = append(p.names, engine.GroupNameFromNumber(i))
	}
	if strings.Join(p.names[1:], "") == "" {
		p.names = nil
	}

	fast, err := c.VM.New(Lookup(c.VM, "RegExp"), original)
	Must(err)
	// What the shortcuts decline goes to the original, which goja still knows to be unaltered.
	method := func(slow goja.Value, shortcut func(text subject, call goja.FunctionCall) goja.Value) goja.Value {
		fallback := NativeOf(slow)
		return c.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			var text subject
			var ok bool
			if text.ascii, ok = c.ASCII(call.Argument(0)); !ok {
				text.wide, ok = call.Argument(0).(goja.String)
			}
			if ok && shortcut != nil {
				if v := shortcut(text, call); v != nil {
					return v
				}
			}
			return fallback(goja.FunctionCall{This: original, Arguments: call.Arguments})
		})
	}
	Must(fast.Set("test", method(original.Get("test"), p.test)))
	Must(fast.Set("exec", method(original.Get("exec"), p.match)))
	Must(fast.SetSymbol(goja.SymMatch, method(original.GetSymbol(goja.SymMatch), p.match)))
	Must(fast.SetSymbol(goja.SymReplace, method(original.GetSymbol(goja.SymReplace), p.replace)))
	for _, symbol := range []*goja.Symbol{goja.SymSplit, goja.SymSearch, goja.SymMatchAll} {
		Must(fast.SetSymbol(symbol, method(original.GetSymbol(symbol), nil)))
	}
	return fast
}

// subject is the text being searched: ASCII, or else wide.
type subject struct {
	ascii string
	wide  goja.String
}

func (p *pattern) slice(text subject, start, end int) goja.Value {
	if text.wide != nil {
		return text.wide.Substring(start, end)
	}
	return p.Substring(text.ascii[start:end])
}

// load returns the code units of text.
func (p *pattern) load(text subject) []rune {
	runes := slices.Grow(p.runes[:0], len(text.ascii))[:len(text.ascii)]
	for i := range runes {
		runes[i] = rune(text.ascii[i])
	}
	if text.wide != nil {
		for i := range text.wide.Length() {
			runes = append(runes, rune(text.wide.CharAt(i)))
		}
	}
	if len(runes) <= keptBytes {
		p.runes = runes
	}
	return runes
}

func (p *pattern) check(err error) {
	if err != nil {
		p.Throw("RangeError", "%v", err)
	}
}

// find sets captures to the first match, or to all of them if the pattern is global.
func (p *pattern) find(text subject) bool {
	p.captures = p.captures[:0]
	p.check(p.engine.FindRunesMatches(p.load(text), 0, func(m regexp2.MatchView) bool {
		for group := range p.groups {
			start, length, ok := m.GroupRange(group)
			if !ok {
				start, length = -1, 0
			}
			p.captures = append(p.captures, start, start+length)
		}
		return p.global
	}))
	return len(p.captures) > 0
}

func (p *pattern) test(text subject, _ goja.FunctionCall) goja.Value {
	matched, err := p.engine.MatchRunes(p.load(text))
	p.check(err)
	return p.VM.ToValue(matched)
}

func (p *pattern) match(text subject, call goja.FunctionCall) goja.Value {
	if !p.find(text) {
		return goja.Null()
	}
	if p.global {
		list := p.newArray(p.arrayPrototype)
		for found := range slices.Chunk(p.captures, 2*p.groups) {
			list.values = append(list.values, p.slice(text, found[0], found[1]))
		}
		return list.finish()
	}
	list := p.newArray(p.matchPrototype())
	lastStart := 0
	for group := range p.groups {
		// The engine keeps a group from an earlier repetition, where JavaScript clears it. Such
		// a group ends before the previous one starts, which otherwise only a look-around allows.
		if start, end := p.captures[2*group], p.captures[2*group+1]; start < 0 || end < lastStart && !p.looksAround {
			list.values = append(list.values, goja.Undefined())
		} else {
			list.values, lastStart = append(list.values, p.slice(text, start, end)), start
		}
	}
	list.match = matchDetails{p.Int(int64(p.captures[0])), call.Arguments[0], p.namedGroups(list.values)}
	if list.finish(); !p.LightArrays {
		for i, name := range matchDetailNames {
			p.define(list.self, name, list.match[i])
		}
	}
	return list.self
}

func (p *pattern) namedGroups(captured []goja.Value) goja.Value {
	if p.names == nil {
		return goja.Undefined()
	}
	groups := p.newObject(false)
	Must(groups.self.SetPrototype(nil))
	for group, name := range p.names {
		if group > 0 && name != "" {
			groups.Set(name, captured[group])
		}
	}
	return groups.self
}

// matchPrototype gives light arrays, which cannot have named properties, those of a match.
func (c *Codec) matchPrototype() *goja.Object {
	if c.matches != nil {
		return c.matches
	}
	c.matches = c.VM.CreateObject(c.arrayPrototype)
	for i, name := range matchDetailNames {
		getter := c.Function(name, func(call goja.FunctionCall) goja.Value {
			if a := c.lightArray(call.This); a != nil {
				return a.match[i]
			}
			return goja.Undefined()
		})
		Must(c.matches.DefineAccessorProperty(name, getter, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	return c.matches
}

// replace takes ASCII, and a template whose only references are $& and $1 to $9.
func (p *pattern) replace(in subject, call goja.FunctionCall) goja.Value {
	text := in.ascii
	template, ok := p.ASCII(call.Argument(1))
	if !ok || in.wide != nil || !p.expand(template, "", nil) {
		return nil
	}
	if !p.find(in) {
		return call.Arguments[0]
	}
	if cap(p.result) > keptBytes {
		p.result = nil
	}
	p.result = p.result[:0]
	copied := 0
	for found := range slices.Chunk(p.captures, 2*p.groups) {
		p.result = append(p.result, text[copied:found[0]]...)
		p.expand(template, text, found)
		p.CheckText(float64(len(p.result)))
		copied = found[1]
	}
	p.result = append(p.result, text[copied:]...)
	return p.Substring(p.clone(event.View(p.result)))
}

// expand appends a template for one match or, given none, reports whether it could.
func (p *pattern) expand(template, text string, found []int) bool {
	for {
		literal, reference, more := strings.Cut(template, "$")
		if found != nil {
			p.result = append(p.result, literal...)
		}
		if !more {
			return true
		}
		group := strings.Index("&123456789", reference[:min(len(reference), 1)])
		if reference == "" || group < 0 || group >= p.groups || len(reference) > 1 && reference[1]-'0' <= 9 {
			return false
		}
		if template = reference[1:]; found != nil && found[2*group] >= 0 {
			p.result = append(p.result, text[found[2*group]:found[2*group+1]]...)
		}
	}
}
