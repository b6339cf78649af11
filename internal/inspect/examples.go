package inspect

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/restamp/restamp/internal/diag/termtext"
)

// surroundings copies the text on each side of a timestamp.
func surroundings(text string, start, end int) (before, after string) {
	from, to := max(start-maxContextSize, 0), min(end+maxContextSize, len(text))
	for from < start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > end && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	before, after = strings.Clone(text[from:start]), strings.Clone(text[end:to])
	if from > 0 {
		before = "…" + before
	}
	if to < len(text) {
		after += "…"
	}
	return before, after
}

func (p *Problems) add(at *position, text, reason string) {
	p.Count++
	if len(p.Examples) < maxExamples {
		p.addExample(at, text, reason)
	}
}

func (p *Problems) addExample(at *position, text, reason string) {
	p.Examples = append(p.Examples, Example{File: at.file, Line: at.line, Value: keep(text), Reason: reason, at: *at})
}

// absorb keeps the first examples of both.
func (p *Problems) absorb(other Problems) {
	examples := slices.Concat(p.Examples, other.Examples)
	slices.SortStableFunc(examples, func(a, b Example) int { return a.at.compare(&b.at) })
	p.Count, p.Examples = p.Count+other.Count, examples[:min(len(examples), maxExamples)]
}

func newExample(at *position, text string, t time.Time) Example {
	return Example{File: at.file, Line: at.line, Value: keep(text), Time: formatTime(t), at: *at}
}

// keep copies a value, or the start of a long one, out of the input's buffer.
func keep(text string) string {
	return strings.Clone(termtext.Shorten(text, maxValueRunes))
}
