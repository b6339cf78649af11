package input

import (
	"regexp"
	"strings"
)

// multilineFramer makes a record of a line and those that continue it.
type multilineFramer struct {
	lineEnd byte
	starts  func(line string) bool // is shown each line once, in order
	mixed   bool                   // a line that opens like an object is a record by itself
	shown   bool                   // starts has seen the next line
	begun   bool                   // the record has its first line, or part of it
	alone   bool                   // the record ends with its first line
	inLine  bool
}

func (r *Reader) newMultilineFramer(pattern *regexp.Regexp) *multilineFramer {
	f := &multilineFramer{lineEnd: r.layout.lineEnd, mixed: r.layout.format == Mixed}
	if pattern != nil {
		f.starts = pattern.MatchString
	} else {
		f.starts = learnPlace(r.head(sampleSize), f.lineEnd).starts
	}
	return f
}

func (f *multilineFramer) scan(text string, atEOF bool) (int, verdict) {
	for n := 0; ; {
		length, line := lineFramer{f.lineEnd}.scan(text[n:], atEOF)
		if !f.inLine {
			if line == unfinished && length < sampleSize {
				return n, unfinished
			}
			head := trimLineEnd(trimPadding(text[n : n+min(length, sampleSize)]))
			starts := length == 0 || f.shown || f.isObject(head) || f.starts(head)
			f.shown = f.begun && starts && length > 0
			switch {
			case !f.begun && trimSpace(head) == "" && line == record:
				return length, filler
			case !f.begun:
				f.begun, f.alone = true, f.mixed && opensLikeObject(head)
			case starts:
				f.begun = false
				return n, record
			}
		}
		n += length
		f.inLine = line == unfinished
		if f.inLine {
			return n, unfinished
		}
		if f.alone {
			f.begun = false
			return n, record
		}
	}
}

// isObject tells an event in JSON from a line of a dump, which is indented or a lone brace.
func (f *multilineFramer) isObject(line string) bool {
	line = strings.TrimPrefix(line, byteOrderMark)
	return f.mixed && strings.HasPrefix(line, "{") && opensLikeObject(line) && trimSpace(line[1:]) != ""
}

// joinLines appends the lines of text with "\n" between them, and without the blank ones at its end.
func joinLines(dst []byte, text string, lineEnd byte) []byte {
	start, end := len(dst), len(dst)
	for line := range strings.SplitSeq(text, string(rune(lineEnd))) {
		if len(dst) > start {
			dst = append(dst, '\n')
		}
		line = trimLineEnd(trimPadding(line))
		dst = append(dst, line...)
		if trimSpace(line) != "" {
			end = len(dst)
		}
	}
	return dst[:end]
}
