package input

import (
	"regexp"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream/stamp"
)

// A place is where in a line its timestamp stands, in terms that hold however long the words before it are.
type place struct {
	kind  stamp.Kind
	label string // the key, if it is the value of key=
	words int    // else how many words or cells come before it; what is in brackets is one
	after byte   // and the punctuation that the last of them ends in
	colon bool   // one of them ends in a colon, as the name of an exception does
}

// opening is the place of a timestamp of any kind with only punctuation before it.
var opening = place{}

var colours = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

func placeOf(line string, s stamp.Stamp) place {
	before := line[:s.Start]
	if strings.Contains(before, "\x1b") {
		before = colours.ReplaceAllString(before, "")
	}
	if s.Kind != stamp.Minutes && len(before) <= 3 && strings.Trim(before, "[(<{*=-") == "" {
		return opening
	}
	if key, labelled := strings.CutSuffix(strings.TrimSuffix(before, `"`), "="); labelled {
		return place{kind: s.Kind, label: key[strings.LastIndexAny(key, " \t,;|")+1:] + "="}
	}
	if last := len(before) - 1; last >= 0 && strings.IndexByte("|;\t", before[last]) >= 0 {
		return place{kind: s.Kind, words: strings.Count(before, before[last:]), after: before[last]}
	}
	p, depth, inWord := place{kind: s.Kind}, 0, false
	for _, c := range []byte(before) {
		if isSpace(c) {
			p.colon = p.colon || p.after == ':' && depth == 0
			inWord = inWord && depth > 0
			continue
		}
		if !inWord {
			p.words++
		}
		inWord, p.after = true, 0
		switch c {
		case '[':
			p.after, depth = c, depth+1
		case ']':
			p.after, depth = c, max(depth-1, 0)
		case '(', ')', ':', '|', '"', '\'', ',', '>':
			p.after = c
		}
	}
	return p
}

// A tally counts the lines that have their timestamp in one place.
type tally struct {
	place
	first stamp.Stamp
	lines int
}

// stampRule tells the lines that start events by where an input has its timestamps.
type stampRule struct {
	tallies []tally // in the order of their first lines
	usual   tally
	settled bool
	model   []byte // the last line that started an event, to the end of its timestamp
}

const (
	stampReach  = 1 << 10 // how far into a line a timestamp is looked for
	mostTallies = 64
)

// learnPlace weighs the lines of a sample. If those do not settle it, the rule learns as it goes.
func learnPlace(sample string, lineEnd byte) *stampRule {
	r := new(stampRule)
	for line := range strings.SplitSeq(sample, string(rune(lineEnd))) {
		line = searched(trimPadding(line))
		if s := stamp.First(line, stamp.Dated(line)); s.Kind != stamp.None && !opensLikeObject(line) {
			r.count(placeOf(line, s), s, isSpace(line[0]))
		}
	}
	if !r.settled {
		return new(stampRule)
	}
	return r
}

// searched returns the part of a line in which a timestamp can start an event.
func searched(line string) string {
	if strings.HasPrefix(line, "\t") {
		return ""
	}
	return line[:min(len(line), stampReach)]
}

// count notes a line, and chooses the usual place anew. That is the earliest, since an event's first
// line comes before those that mention a time, unless it is so rare that it looks like a banner's.
func (r *stampRule) count(p place, s stamp.Stamp, indented bool) {
	i := slices.IndexFunc(r.tallies, func(t tally) bool { return t.place == p })
	switch {
	case indented && len(r.tallies) > 0 && (i < 0 || !r.tallies[i].alignsWith(s)):
		return
	case i >= 0:
		r.tallies[i].lines++
	case len(r.tallies) < mostTallies:
		p.label = strings.Clone(p.label)
		r.tallies = append(r.tallies, tally{p, s, 1})
	}
	most := slices.MaxFunc(r.tallies, func(a, b tally) int { return a.lines - b.lines }).lines
	i = slices.IndexFunc(r.tallies, func(t tally) bool { return (t.lines > 1 || t.place == opening) && t.lines*8 >= most })
	r.usual = r.tallies[max(i, 0)]
	r.settled = r.usual.lines > 1
}

// alignsWith tells a line that is padded on the left, as " INFO" is under "ERROR", from one that is indented.
func (t tally) alignsWith(s stamp.Stamp) bool {
	return s.Start == t.first.Start || s.End == t.first.End
}

func (r *stampRule) starts(line string) bool {
	// A line that opens as the model does, as most do, is spared the finder.
	if r.settled && len(r.model) > 0 && stamp.DifferOnlyInDigits(line[:min(len(line), len(r.model))], event.View(r.model)) {
		return true
	}
	line = searched(line)
	s := stamp.Dated(line)
	p := placeOf(line, s)
	if !r.settled || s.Kind == stamp.None || p != r.usual.place {
		s = stamp.First(line, s)
		p = placeOf(line, s)
	}
	if s.Kind == stamp.None {
		return false
	}
	indented := isSpace(line[0])
	if !r.settled {
		r.count(p, s, indented)
	}
	starts := p == opening || p == r.usual.place
	if indented {
		starts = (starts || p.words == 0) && r.usual.alignsWith(s)
	}
	if starts && p == r.usual.place && s.Kind != stamp.Epoch {
		r.model = append(r.model[:0], line[:s.End]...)
	}
	return starts
}
