package value

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/private"
)

// Texts makes and reads JavaScript strings, with few allocations and without losing bytes that are not UTF-8.
type Texts struct {
	Realm
	boxes

	invalidBytes bool               // one has become a lone surrogate
	invalidKeys  map[string]string  // from the spelling that scripts see of a key with invalid bytes, to the key
	recentKeys   [256][2]goja.Value // see keyValue
	spare        []byte             // for text on its way to becoming a string
	// unusualSpelling is set once a value has been read that JSON.stringify would spell differently.
	unusualSpelling bool
}

// An invalid byte, one that is not UTF-8, travels through a script as the lone surrogate
// invalidByteBase+byte, and is written out as that byte again.
const invalidByteBase = 0xDC00

// replacement is what goja puts for a lone surrogate when it makes a Go string.
const replacement = "\uFFFD"

// String returns a JavaScript string with a copy of text.
func (t *Texts) String(text string) goja.Value {
	if isASCII(text) {
		return t.Substring(t.clone(text))
	}
	if !utf8.ValidString(text) {
		return goja.StringFromUTF16(t.appendUnits(nil, text))
	}
	return t.VM.ToValue(t.clone(text))
}

func (t *Texts) appendUnits(units []uint16, text string) []uint16 {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			units, t.invalidBytes = append(units, invalidByteBase+uint16(text[0])), true
		} else {
			units = utf16.AppendRune(units, r)
		}
		text = text[size:]
	}
	return units
}

// invalidKeyBase is for invalid bytes in keys, which goja passes to and from a dynamic object
// as Go strings, so that lone surrogates would all become U+FFFD. It is in a private-use area.
const invalidKeyBase = 0xF700

// shownKey returns a copy of a key as scripts see it.
func (t *Texts) shownKey(key string) string {
	if utf8.ValidString(key) {
		return t.clone(key)
	}
	var shown []rune
	for i, r := range key {
		if r == utf8.RuneError && !strings.HasPrefix(key[i:], replacement) {
			r = invalidKeyBase + rune(key[i])
		}
		shown = append(shown, r)
	}
	if t.invalidKeys == nil {
		t.invalidKeys = map[string]string{}
	}
	t.invalidKeys[string(shown)] = strings.Clone(key)
	return string(shown)
}

// keyValue returns a key as a JavaScript string. Events mostly have the same keys, so recent ones are remembered.
func (t *Texts) keyValue(key string) goja.Value {
	const longest = 64
	if key == "" || len(key) > longest {
		return t.VM.ToValue(t.shownKey(key))
	}
	recent := &t.recentKeys[byte(len(key))*37+key[0]*9+key[len(key)/2]*3+key[len(key)-1]]
	for _, v := range recent {
		if text, _ := private.KeyText(v); text == key {
			return v
		}
	}
	if !isASCII(key) {
		return t.VM.ToValue(t.shownKey(key))
	}
	recent[0], recent[1] = private.Key(strings.Clone(key)), recent[0]
	return recent[0]
}

// storedKey undoes shownKey.
func (t *Texts) storedKey(shown string) string {
	if t.invalidKeys != nil {
		return cmp.Or(t.invalidKeys[shown], shown)
	}
	return shown
}

func (t *Texts) decodeString(json event.Value) goja.Value {
	if text, plain := json.Plain(); plain {
		return t.Substring(t.clone(text))
	}
	body, escaped := json.Body()
	if !escaped {
		return t.String(body)
	}
	if text, ok := event.AppendUnescaped(t.spare[:0], body); ok {
		if cap(text) <= keptBytes {
			t.spare = text
		}
		return t.String(event.View(text))
	}
	t.unusualSpelling = true
	if !strings.Contains(body, `\ud`) && !strings.Contains(body, `\uD`) {
		return t.String(json.Text())
	}
	// A Go string cannot hold half of a surrogate pair, so each \u becomes its code unit here.
	units := make([]uint16, 0, len(body))
	for {
		before, escape, found := strings.Cut(body, `\`)
		units = t.appendUnits(units, before)
		if !found {
			return goja.StringFromUTF16(units)
		}
		if escape[0] == 'u' {
			unit, _ := strconv.ParseUint(escape[1:5], 16, 16)
			units, body = append(units, uint16(unit)), escape[5:]
		} else {
			units, body = append(units, uint16(event.Unescaped(escape[0]))), escape[1:]
		}
	}
}

// hasUnusualEscape reports whether JSON.stringify might escape the body of a string differently.
func hasUnusualEscape(body string) bool {
	return strings.Contains(body, `\u`) || strings.Contains(body, `\/`)
}

// Text returns v as a Go string, with any invalid bytes that it came with.
func (t *Texts) Text(v goja.Value) string {
	if text, ok := t.ASCII(v); ok {
		return text
	}
	text := v.String()
	if s, ok := v.(goja.String); ok && t.invalidBytes && strings.Contains(text, replacement) {
		return event.View(t.appendRunes(nil, t.unitsOf(s), escapeNothing))
	}
	return text
}

func (t *Texts) appendString(dst []byte, s goja.String) []byte {
	if _, wide := t.wide.unbox(s); !wide {
		if text := s.String(); !strings.Contains(text, replacement) {
			return event.AppendQuoted(dst, text)
		}
	}
	return append(t.appendRunes(append(dst, '"'), t.unitsOf(s), escapeForJSON), '"')
}

// unitsOf returns the UTF-16 of s, which must not be changed.
func (t *Texts) unitsOf(s goja.String) []uint16 {
	if units, ok := t.wide.unbox(s); ok && len(units) == s.Length()+1 {
		return units[1:]
	}
	units := make([]uint16, s.Length())
	for i := range units {
		units[i] = s.CharAt(i)
	}
	return units
}

type escaping int

const (
	escapeNothing escaping = iota
	escapeSurrogates
	escapeForJSON // as the body of a string
)

// appendRunes appends UTF-16 as UTF-8, with its invalid bytes restored.
func (t *Texts) appendRunes(dst []byte, units []uint16, escape escaping) []byte {
	for i := 0; i < len(units); {
		r, size := codePointAt(units, i)
		i += size
		switch {
		case escape == escapeForJSON && (r < ' ' || r == '"' || r == '\\'):
			dst = event.AppendEscaped(dst, string(r))
		case t.invalidBytes && invalidByteBase+0x80 <= r && r <= invalidByteBase+0xFF:
			dst = append(dst, byte(r))
		case escape != escapeNothing && utf16.IsSurrogate(r):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}
