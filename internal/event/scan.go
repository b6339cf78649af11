package event

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"unicode/utf8"
	"unsafe"
)

// MaxDepth is how deeply objects and arrays may nest.
const MaxDepth = 1000

var (
	// ErrTooDeep reports JSON that nests beyond MaxDepth.
	ErrTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	// ErrNotObject reports text that does not open with a brace.
	ErrNotObject = errors.New("not a JSON object")
)

// SyntaxError reports broken JSON. It never quotes the text, which may be secret.
type SyntaxError struct {
	Offset int // in bytes, from 0
	Cause  string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("broken JSON at byte %d: %s", e.Offset+1, e.Cause)
}

// scanner validates JSON. Each method takes the offset of a token and returns the
// offset after it, or failed with err set.
type scanner struct {
	text      string
	err       error
	outline   *Outline // may be nil
	multiline bool     // there is a line break between tokens
	notUTF8   bool     // a string holds bytes that are not UTF-8
}

const failed = -1

// Validate checks that text is one JSON value, and returns it without the space around it.
func Validate(text string) (Value, error) {
	s := scanner{text: text}
	start := s.space(0)
	end := s.value(start, 0)
	if end == failed || !s.atEnd(end) {
		return Value{}, s.err
	}
	return JSON(s.oneLine(text[start:end])), nil
}

func (s *scanner) fail(i int, cause string) int {
	if i >= len(s.text) {
		i, cause = len(s.text), "the text ends too soon"
	}
	s.err = &SyntaxError{Offset: i, Cause: cause}
	return failed
}

func (s *scanner) atEnd(i int) bool {
	i = s.space(i)
	if i < len(s.text) {
		s.fail(i, "more text follows the value")
		return false
	}
	return true
}

// peek returns the byte at i, or 0 past the end.
func peek(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func (s *scanner) space(i int) int {
	for ; i < len(s.text); i++ {
		switch s.text[i] {
		case '\n', '\r':
			s.multiline = true
		case ' ', '\t':
		default:
			return i
		}
	}
	return i
}

func (s *scanner) value(i, depth int) int {
	switch peek(s.text, i) {
	case '"':
		return s.restOfString(i + 1)
	case '{':
		if s.outline != nil {
			return s.outlined(i, depth)
		}
		return s.object(i, depth+1, nil)
	case '[':
		if s.outline != nil {
			return s.outlined(i, depth)
		}
		return s.array(i, depth+1)
	case 't':
		return s.word(i, "true")
	case 'f':
		return s.word(i, "false")
	case 'n':
		return s.word(i, "null")
	}
	return s.number(i)
}

// object also adds each member to into, unless that is nil. Most of an event's bytes
// pass through here, so compact JSON and plain strings are handled without a call.
func (s *scanner) object(i, depth int, into *Object) int {
	if depth > MaxDepth {
		s.err = ErrTooDeep
		return failed
	}
	text := s.text
	i = s.space(i + 1)
	if peek(text, i) == '}' {
		return i + 1
	}
	for {
		if peek(text, i) != '"' {
			i = s.space(i)
			if peek(text, i) != '"' {
				return s.fail(i, "expected a key in double quotes")
			}
		}
		start := i
		i = skipPlain(text, i+1)
		plainKey := peek(text, i) == '"'
		if plainKey {
			i++
		} else {
			i = s.restOfString(i)
			if i == failed {
				return failed
			}
		}
		keyEnd := i
		if peek(text, i) != ':' {
			i = s.space(i)
			if peek(text, i) != ':' {
				return s.fail(i, "expected ':' after a key")
			}
		}
		i++
		if peek(text, i) <= ' ' {
			i = s.space(i)
		}
		valueStart := i
		if c := peek(text, i); c == '"' {
			i = skipPlain(text, i+1)
			if peek(text, i) == '"' {
				i++
			} else {
				i = s.restOfString(i)
			}
		} else if isDigit(c) {
			i = s.number(i)
		} else {
			i = s.value(i, depth)
		}
		if i == failed {
			return failed
		}
		if into != nil {
			n := len(into.fields)
			if n == cap(into.fields) {
				into.fields = slices.Grow(into.fields, 4)
			}
			into.fields = into.fields[:n+1]
			f := &into.fields[n] // filled in place: copying a field that was built on the stack stalls the processor
			f.start, f.keyEnd, f.valueStart, f.end, f.twin, f.edit = int32(start), int32(keyEnd), int32(valueStart), int32(i), 0, 0
			into.tags = into.tags.with(n, text[start+1:keyEnd-1])
			if !plainKey {
				into.decodeLastKey(text[start:keyEnd])
			}
		}
		if peek(text, i) != ',' {
			i = s.space(i)
			if peek(text, i) == '}' {
				return i + 1
			} else if peek(text, i) != ',' {
				return s.fail(i, "expected ',' or '}'")
			}
		}
		i++
	}
}

func (s *scanner) array(i, depth int) int {
	if depth > MaxDepth {
		s.err = ErrTooDeep
		return failed
	}
	i = s.space(i + 1)
	if peek(s.text, i) == ']' {
		return i + 1
	}
	for {
		i = s.value(i, depth)
		if i == failed {
			return failed
		}
		i = s.space(i)
		switch peek(s.text, i) {
		case ',':
			i = s.space(i + 1)
		case ']':
			return i + 1
		default:
			return s.fail(i, "expected ',' or ']'")
		}
	}
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x8080808080808080
)

// load8 returns the eight bytes from i, which the caller has checked to lie within text.
// The compiler's own checks would cost more than the work.
func load8(text string, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), i))[:])
}

// special sets the high bit of the first byte of w that is a quote, a backslash, a
// control character or not ASCII. Bits above that one mean nothing.
func special(w uint64) uint64 {
	// Flipping bit 1 puts the quote just above the controls, so one subtraction finds both.
	// A byte that is not ASCII keeps its high bit through at least one of the two.
	return ((w ^ eachByte*0x02) - eachByte*0x21 | ((w ^ eachByte*'\\') - eachByte)) & highBits
}

// skipPlain returns the offset of the first special byte from i on. It may stop short
// within the last eight bytes of text.
func skipPlain(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if found := special(load8(text, i)); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	return i
}

// restOfString takes an offset inside a string.
func (s *scanner) restOfString(i int) int {
	text := s.text
	for {
		i = skipPlain(text, i)
		switch c := peek(text, i); {
		case c == '"':
			return i + 1
		case c == '\\':
			i = s.escape(i)
			if i == failed {
				return failed
			}
		case c < ' ':
			return s.fail(i, "a control character inside a string")
		case c < utf8.RuneSelf:
			i++
		default:
			i = s.wideRunes(i)
		}
	}
}

func (s *scanner) wideRunes(i int) int {
	for peek(s.text, i) >= utf8.RuneSelf {
		_, size := utf8.DecodeRuneInString(s.text[i:])
		s.notUTF8 = s.notUTF8 || size == 1
		i += size
	}
	return i
}

func (s *scanner) escape(i int) int {
	switch peek(s.text, i+1) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return i + 2
	case 'u':
		for j := i + 2; j < i+6; j++ {
			if c := peek(s.text, j); !isDigit(c) && (c|0x20)-'a' > 5 {
				return s.fail(j, `expected four hex digits after \u`)
			}
		}
		return i + 6
	}
	return s.fail(i+1, "an unknown escape inside a string")
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func (s *scanner) number(i int) int {
	text := s.text
	if peek(text, i) == '-' {
		i++
	}
	if c := peek(text, i); c == '0' {
		i++
	} else {
		i = s.digits(i, "expected a value")
		if i == failed {
			return failed
		}
	}
	if peek(text, i) == '.' {
		i = s.digits(i+1, "expected a digit after '.'")
		if i == failed {
			return failed
		}
	}
	if peek(text, i)|0x20 == 'e' {
		i++
		if peek(text, i) == '+' || peek(text, i) == '-' {
			i++
		}
		return s.digits(i, "expected a digit in the exponent")
	}
	return i
}

func (s *scanner) digits(start int, cause string) int {
	text, i := s.text, start
	if i+8 <= len(text) { // most runs end within a word, and this finds where without a branch
		w := load8(text, i) ^ eachByte*'0'
		i += bits.TrailingZeros64((w+eachByte*0x76|w)&highBits) >> 3
	}
	for isDigit(peek(text, i)) {
		i++
	}
	if i == start {
		return s.fail(i, cause)
	}
	return i
}

func (s *scanner) word(i int, word string) int {
	if end := i + len(word); end <= len(s.text) && s.text[i:end] == word {
		return end
	}
	return s.fail(i, "expected a value")
}
