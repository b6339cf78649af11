package event

import (
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
)

// Kind is the JSON type of a Value.
type Kind uint8

// The kinds of Value. Missing is that of the zero Value.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Map
)

// Value is one JSON value, held as text and not decoded until asked.
type Value struct {
	data  string
	plain bool // data is the content of a string, not JSON
}

// JSON returns the value that text spells. It must be valid JSON on one line.
func JSON(text string) Value { return Value{data: text} }

// Text returns a string value.
func Text(content string) Value { return Value{data: content, plain: true} }

// Kind returns the value's JSON type.
func (v Value) Kind() Kind {
	if v.plain {
		return String
	}
	switch peek(v.data, 0) {
	case 0:
		return Missing
	case '"':
		return String
	case '{':
		return Map
	case '[':
		return Array
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	}
	return Number
}

// Text returns the content of a string, and the JSON of any other value.
func (v Value) Text() string {
	var room []byte
	return v.TextIn(&room)
}

// TextIn is Text, which may be good only until room is used again.
func (v Value) TextIn(room *[]byte) string {
	body, escaped := v.Body()
	if !escaped {
		return body
	}
	text, ok := AppendUnescaped(slices.Grow((*room)[:0], len(body)), body)
	if !ok {
		return gjson.Parse(v.data).Str
	}
	*room = text
	return View(text)
}

// AppendUnescaped decodes the body of a string. It reports false if that has an escape that JSON.stringify
// might not write: \u or \/. It copies runs where gjson copies bytes, which matters for log lines full of quotes.
func AppendUnescaped(dst []byte, body string) ([]byte, bool) {
	for {
		i := strings.IndexByte(body, '\\')
		if i < 0 {
			return append(dst, body...), true
		}
		if body[i+1] == 'u' || body[i+1] == '/' {
			return dst, false
		}
		dst, body = append(append(dst, body[:i]...), Unescaped(body[i+1])), body[i+2:]
	}
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Unescaped returns what a backslash and c stand for.
func Unescaped(c byte) byte { return unescaped[c] }

// Body is like Text, but leaves JSON's escapes in place and reports whether there are any.
func (v Value) Body() (body string, escaped bool) {
	if v.plain || peek(v.data, 0) != '"' {
		return v.data, false
	}
	body = v.data[1 : len(v.data)-1]
	return body, strings.IndexByte(body, '\\') >= 0
}

// Plain returns the content of a string that is ASCII and needs no escape, as most do. For any other value it reports false.
func (v Value) Plain() (string, bool) {
	text := v.data
	if !v.plain {
		if peek(text, 0) != '"' {
			return "", false
		}
		text = text[1 : len(text)-1]
	}
	return text, isPlain(text)
}

// Size returns about how many bytes the value takes as JSON.
func (v Value) Size() int { return len(v.data) }

// Items yields the elements of an array, and nothing for any other value.
func (v Value) Items() iter.Seq[Value] { return v.items(nil) }

func (v Value) items(outline *Outline) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		s := scanner{text: v.data, outline: outline}
		for i := s.space(1); s.text[i] != ']'; {
			end := s.value(i, 1)
			if !yield(JSON(s.text[i:end])) {
				return
			}
			i = s.space(end)
			if s.text[i] == ',' {
				i = s.space(i + 1)
			}
		}
	}
}

// Append appends the value as JSON.
func (v Value) Append(dst []byte) []byte {
	if v.plain {
		return AppendQuoted(dst, v.data)
	}
	return append(dst, v.data...)
}

// AppendQuoted appends content as a JSON string, escaped as JSON.stringify escapes.
// Bytes that are not UTF-8 pass through.
func AppendQuoted(dst []byte, content string) []byte {
	return append(AppendEscaped(append(dst, '"'), content), '"')
}

// AppendEscaped is AppendQuoted without the quotes.
func AppendEscaped(dst []byte, content string) []byte {
	const hex = "0123456789abcdef"
	if isPlain(content) {
		return append(dst, content...)
	}
	copied := 0
	for i := 0; i < len(content); {
		i = skipPlain(content, i)
		if i == len(content) {
			break
		}
		c := content[i]
		i++
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst = append(dst, content[copied:i-1]...)
		copied = i
		if short := strings.IndexByte("\"\\\n\r\t\b\f", c); short >= 0 {
			dst = append(dst, '\\', `"\nrtbf`[short])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(dst, content[copied:]...)
}

// isPlain reports whether text is ASCII with nothing to escape. Keys and short values are most of what it sees.
func isPlain(text string) bool {
	if last := len(text) - 8; last >= 0 {
		return special(load8(text, last)) == 0 && skipPlain(text, 0) > last
	}
	word := uint64(eachByte * 'a')
	for i := range len(text) {
		word = word<<8 | uint64(text[i])
	}
	return special(word) == 0
}

// View returns b as a string without copying it. The string is good only for as long as b is unchanged.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// IndexFrom returns the offset of the first c from start on, or the length of text.
func IndexFrom(text string, start int, c byte) int {
	if i := strings.IndexByte(text[start:], c); i >= 0 {
		return start + i
	}
	return len(text)
}

// oneLine returns part of the scanned text without line breaks between its tokens.
func (s *scanner) oneLine(part string) string {
	if s.multiline && strings.ContainsAny(part, "\r\n") {
		return View(pretty.UglyInPlace([]byte(part)))
	}
	return part
}
