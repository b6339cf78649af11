package value

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/cache"
	"github.com/restamp/restamp/internal/js/private"
)

// Deadline is the time that the event in hand has left.
type Deadline interface {
	// Left is not positive once the script has been interrupted.
	Left() time.Duration
	// Expire interrupts the script for running out of time.
	Expire()
}

// patterns runs every regular expression of a runtime. It uses the engine that goja does, but
// stops at the event's deadline, and allocates nothing for the text or the captures.
type patterns struct {
	*Heap
	deadline                  Deadline
	prototype, matchPrototype *goja.Object

	compiled     map[private.Compiled]*pattern
	compiledCost int
	templates    cache.Cache[*goja.Object] // by source and flags

	serials  uint64
	searches *[256]rememberedSearch // see recall

	// These hold the last text searched, so that a loop or a row of patterns converts it once.
	loaded        goja.Value
	loadedUnicode bool
	runes         []rune
	offsets       []int // of each rune and the end, in code units; empty if those are the same

	captures  []int        // start and end of each group of each match; -1 for a group that took no part
	arguments []goja.Value // of a callback
}

// pattern is one compiled regular expression.
type pattern struct {
	*patterns
	private.Flags
	engine *regexp2.Regexp
	serial uint64   // from 1
	groups int      // counting the whole match
	names  []string // of the groups, or nil if none has one
}

func (ps *patterns) patternOf(state private.RegExp) *pattern {
	const budget, entryCost = 256 << 10, 256
	p := ps.compiled[state.Compiled()]
	if p == nil {
		p = ps.compile(ps.unitsOf(state.Source()), state.Flags())
		ps.compiledCost += state.Source().Length() + entryCost
		if ps.compiledCost > budget {
			clear(ps.compiled)
			ps.compiledCost = 0
		}
		ps.compiled[state.Compiled()] = p
	}
	return p
}

func (ps *patterns) compile(units []uint16, flags private.Flags) *pattern {
	options := regexp2.ECMAScript
	for option, on := range map[regexp2.RegexOptions]bool{
		regexp2.IgnoreCase: flags.IgnoreCase, regexp2.Multiline: flags.Multiline, regexp2.Singleline: flags.DotAll, regexp2.Unicode: flags.Unicode,
	} {
		if on {
			options |= option
		}
	}
	source, added := engineSource(units, flags.Unicode), 0
	if flags.Sticky { // the engine has no anchor for where it starts, so it is given a group that matches there when all else fails
		source, added = "(?:"+source+")|()", 1
	}
	engine, err := regexp2.Compile(source, options, regexp2.OptionMaxBacktrackingStackSize(ps.Limits.Items))
	if err != nil {
		ps.Throw("SyntaxError", "Invalid regular expression: %v", err)
	}
	ps.serials++
	p := &pattern{patterns: ps, Flags: flags, engine: engine, serial: ps.serials, groups: len(engine.GetGroupNumbers()) - added}
	if names := engine.GetGroupNames()[:p.groups]; strings.Join(names[1:], "") != "" {
		p.names = names
	}
	return p
}

// subject is the text being searched.
type subject struct {
	value   goja.String
	ascii   string
	isASCII bool
}

func (t *Texts) subjectOf(v goja.Value) (text subject) {
	text.value = t.ToString(v)
	text.ascii, text.isASCII = t.ASCII(text.value)
	return text
}

func (t *Texts) slice(text subject, start, end int) goja.Value {
	switch {
	case start < 0:
		return goja.Undefined()
	case text.isASCII:
		return t.Substring(text.ascii[start:end])
	}
	return text.value.Substring(start, end)
}

// load puts text in runes, as code points for a pattern with the u flag and otherwise as code units.
func (p *pattern) load(text subject) {
	v := goja.Value(text.value)
	if *private.WordsOf(&v) == *private.WordsOf(&p.loaded) && (text.isASCII || p.loadedUnicode == p.Unicode) {
		return
	}
	runes := widen(slices.Grow(p.runes[:0], len(text.ascii))[:len(text.ascii)], text.ascii)
	p.offsets = p.offsets[:0]
	switch {
	case text.isASCII:
	case p.Unicode:
		units := p.unitsOf(text.value)
		for i := 0; i < len(units); {
			r, size := codePointAt(units, i)
			runes, p.offsets = append(runes, r), append(p.offsets, i)
			i += size
		}
		p.offsets = append(p.offsets, len(units))
	default:
		for _, unit := range p.unitsOf(text.value) {
			runes = append(runes, standIn(rune(unit)))
		}
	}
	p.runes, p.loaded, p.loadedUnicode = runes, v, p.Unicode
}

// widen fills runes, which is as long as the text.
func widen(runes []rune, ascii string) []rune {
	to := runes
	for ; len(ascii) >= 4 && len(to) >= 4; ascii, to = ascii[4:], to[4:] {
		to[0], to[1], to[2], to[3] = rune(ascii[0]), rune(ascii[1]), rune(ascii[2]), rune(ascii[3])
	}
	for i := range len(ascii) {
		to[i] = rune(ascii[i])
	}
	return runes
}

func codePointAt(units []uint16, i int) (r rune, size int) {
	if utf16.IsSurrogate(rune(units[i])) && i+1 < len(units) {
		if pair := utf16.DecodeRune(rune(units[i]), rune(units[i+1])); pair != utf8.RuneError {
			return pair, 2
		}
	}
	return rune(units[i]), 1
}

// release lets go of what one long text took.
func (ps *patterns) release() {
	if cap(ps.runes) > keptBytes || cap(ps.captures) > keptBytes {
		ps.runes, ps.offsets, ps.loaded, ps.captures = nil, nil, nil, nil
	}
}

// hasTime gives the engine what the event has left, and reports whether that is any.
func (p *pattern) hasTime() bool {
	const longest = 1000 * time.Hour // the engine adds to it
	p.engine.MatchTimeout = min(p.deadline.Left(), longest)
	return p.engine.MatchTimeout > 0
}

func (p *pattern) check(err error) {
	if errors.Is(err, regexp2.ErrMatchTimeout) {
		p.deadline.Expire()
		p.allowInterrupt()
	}
	if err != nil {
		p.Throw("RangeError", "%v", err)
	}
}

// matches is for a pattern that is not sticky.
func (p *pattern) matches(text subject) bool {
	if text.isShort() {
		return len(p.recall(text, false)) > 0
	}
	p.load(text)
	p.hasTime()
	matched, err := p.engine.MatchRunes(p.runes)
	p.check(err)
	return matched
}

// find returns the captures of the first match from start on, or of all. They are good until the next call.
func (p *pattern) find(text subject, start int, all bool) []int {
	if start == 0 && text.isShort() {
		return p.recall(text, all)
	}
	return p.run(text, start, all)
}

func (p *pattern) run(text subject, start int, all bool) []int {
	p.load(text)
	if len(p.offsets) > 0 {
		at, exact := slices.BinarySearch(p.offsets, start)
		start = at
		if !exact { // it is in the middle of a pair
			start--
		}
	}
	p.captures = p.captures[:0]
	inTime := p.hasTime()
	p.check(p.engine.FindRunesMatches(p.runes, start, func(m regexp2.MatchView) bool {
		if p.Sticky {
			if _, _, failed := m.GroupRange(p.groups); failed {
				return false
			}
		}
		for group := range p.groups {
			switch start, length, ok := m.GroupRange(group); {
			case !ok:
				p.captures = append(p.captures, -1, -1)
			case len(p.offsets) > 0:
				p.captures = append(p.captures, p.offsets[start], p.offsets[start+length])
			default:
				p.captures = append(p.captures, start, start+length)
			}
		}
		if all {
			p.CheckItems(float64(len(p.captures) / 2))
			inTime = p.hasTime()
		}
		return all && inTime
	}))
	if !inTime {
		p.check(regexp2.ErrMatchTimeout)
	}
	return p.captures
}
