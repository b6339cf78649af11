package input

import (
	"strings"

	"github.com/restamp/restamp/internal/event"
)

func endsScalar(c byte) bool { return isSpace(c) || strings.IndexByte(`,:{}[]"`, c) >= 0 }

// valueScanner finds the end of one JSON value without checking it.
type valueScanner struct {
	opener   byte // the first byte of the value
	depth    int
	inString bool
	escaped  bool
}

func (s *valueScanner) scan(text string) (n int, done bool) {
	if s.opener == '{' || s.opener == '[' {
		return s.scanNested(text)
	}
	for i := range len(text) {
		switch c := text[i]; {
		case s.opener != '"':
			if endsScalar(c) {
				return i, true
			}
		case s.escaped:
			s.escaped = false
		case c == '\\':
			s.escaped = true
		case c == '"':
			s.inString = !s.inString
			if !s.inString {
				return i + 1, true
			}
		}
	}
	return len(text), false
}

// scanNested runs before the work is shared out, so it jumps from one bracket or backslash
// to the next with the standard library's vector code, and only counts the quotes between.
func (s *valueScanner) scanNested(text string) (n int, done bool) {
	closer := s.opener + ('}' - '{')
	for i := 0; i < len(text); {
		// The value cannot end before the next closer, which bounds the other searches.
		end := event.IndexFrom(text, i, closer)
		opener, backslash := event.IndexFrom(text[:end], i, s.opener), event.IndexFrom(text[:end], i, '\\')
		for i <= end && i < len(text) {
			if s.escaped {
				s.escaped = false
				i++
			} else {
				stop := min(opener, backslash)
				s.inString = s.inString != (strings.Count(text[i:stop], `"`)&1 == 1)
				i = stop + 1
				switch {
				case stop == len(text):
				case text[stop] == '\\':
					s.escaped = s.inString
				case s.inString:
				case stop < end:
					s.depth++
				default:
					s.depth--
					if s.depth == 0 {
						return i, true
					}
				}
			}
			if opener < i && i <= end {
				opener = event.IndexFrom(text[:end], i, s.opener)
			}
			if backslash < i && i <= end {
				backslash = event.IndexFrom(text[:end], i, '\\')
			}
		}
	}
	return len(text), false
}
