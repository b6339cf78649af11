// Package event holds a JSON object without decoding it. One pass validates the text and
// indexes its keys; writing it out copies whatever was not changed, byte for byte.
//
// An Object points into the text that it was given, which usually lies in a reused
// buffer. Clone any key or value that must outlive the event.
package event

import (
	"errors"
	"iter"
	"math"
	"slices"
	"strings"
	"time"
)

// Source says where an event came from.
type Source struct {
	File    string
	Line    int
	ModTime time.Time // of the file; zero for a pipe
}

// Object is a JSON object whose fields can be read and edited. The zero value is empty.
//
// Each field has a position, which is stable until the next Parse or Reset. As in
// JSON.parse, a repeated key has its first position and its last value. An edit removes the repeats.
type Object struct {
	text       string
	fields     []field
	tags       []byte  // by position; see lookup.go
	index      []int32 // see lookup.go; empty until it is needed
	lookups    int
	edited     bool
	unindexed  bool // text came from Load, and nothing has needed its fields yet
	strayBytes bool
}

type field struct {
	key string
	// The offsets of `"key":value` in the text. All are 0 for an added field.
	start, valueStart, end int32
	twin                   int32 // links the repeats of a key from its first field, last first: 1 + a position
	removed                bool
	replacement            Value
}

// keptFields bounds the memory that one huge event leaves behind.
const keptFields = 1 << 14

// Reset makes o empty.
func (o *Object) Reset() {
	if cap(o.fields) > keptFields {
		o.fields, o.tags, o.index = nil, nil, nil
	}
	o.text, o.fields, o.tags, o.index, o.lookups = "", o.fields[:0], o.tags[:0], o.index[:0], 0
	o.edited, o.unindexed, o.strayBytes = false, false, false
}

// Parse makes o the object that text spells. After an error o is empty.
func (o *Object) Parse(text string) error {
	o.Reset()
	if len(text) > math.MaxInt32 {
		return errors.New("larger than the limit of 2 GiB")
	}
	s := scanner{text: text}
	start := s.space(0)
	if peek(text, start) != '{' {
		return ErrNotObject
	}
	s.multiline = false
	end := s.object(start, 1, o)
	multiline := s.multiline
	if end == failed || !s.atEnd(end) {
		o.Reset()
		return s.err
	}
	if multiline {
		return o.Parse(s.oneLine(text[start:end]))
	}
	// Text before the brace stays in place for the offsets' sake, so it must not be copied whole.
	o.text, o.edited, o.strayBytes = text[:end], start > 0, s.strayBytes
	return nil
}

// Load is Parse for the text of an object that is known to be valid and on one line.
// It costs nothing unless a field is asked for.
func (o *Object) Load(text string) {
	o.Reset()
	o.text, o.unindexed = text, true
}

func (o *Object) ensureIndexed() {
	if o.unindexed {
		o.unindexed = false
		s := scanner{text: o.text}
		s.object(0, 1, o)
	}
}

// Clone returns a copy of o that shares no memory with it.
func (o *Object) Clone() *Object {
	if o.edited || o.unindexed || o.text == "" {
		return &Object{text: View(o.Append(nil)), unindexed: true, strayBytes: o.strayBytes}
	}
	clone := &Object{text: strings.Clone(o.text), fields: slices.Clone(o.fields), tags: slices.Clone(o.tags), strayBytes: o.strayBytes}
	for i := range clone.fields {
		clone.fields[i].twin = 0
		// A key with escapes was decoded into memory of its own, and so differs from the text.
		if f := &clone.fields[i]; strings.HasPrefix(clone.text[f.start+1:], f.key) {
			f.key = clone.text[f.start+1:][:len(f.key)]
		}
	}
	return clone
}

// HasStrayBytes reports whether the parsed text holds bytes that are not UTF-8.
func (o *Object) HasStrayBytes() bool { return o.strayBytes }

// Positions returns how many positions there are, those of removed and repeated fields included.
func (o *Object) Positions() int {
	o.ensureIndexed()
	return len(o.fields)
}

// KeyAt returns the key at a position.
func (o *Object) KeyAt(i int) string { return o.fields[i].key }

// At returns the value at a position that counts; it is Missing if the field was removed.
func (o *Object) At(i int) Value {
	f := &o.fields[i]
	if f.removed || f.replaced() {
		return f.replacement
	}
	if f.twin != 0 {
		f = &o.fields[f.twin-1]
	}
	return JSON(o.text[f.valueStart:f.end])
}

func (f *field) replaced() bool { return f.replacement.plain || f.replacement.data != "" }

// Get returns the value of key, which is Missing if there is none.
func (o *Object) Get(key string) Value {
	if i := o.Find(key); i >= 0 {
		return o.At(i)
	}
	return Value{}
}

// Set gives key a value. A new key goes last.
func (o *Object) Set(key string, v Value) {
	if i := o.Find(key); i >= 0 {
		o.SetAt(i, v)
	} else {
		o.Add(key, v)
	}
}

// Add is Set for a key that o is known not to have. It returns the new position.
func (o *Object) Add(key string, v Value) int {
	o.ensureIndexed()
	o.push(key, 0, 0, 0).replacement = v
	if len(o.index) > 0 {
		o.indexLast()
	}
	o.edited = true
	return len(o.fields) - 1
}

// SetRow makes o the object in which the first keys, no two of them the same, have these strings as their values.
func (o *Object) SetRow(keys, values []string) {
	o.Reset()
	for i, value := range values {
		o.push(keys[i], 0, 0, 0).replacement = Text(value)
	}
	o.edited = true
}

func (o *Object) push(key string, start, valueStart, end int) *field {
	n := len(o.fields)
	if n == cap(o.fields) {
		o.fields = slices.Grow(o.fields, 4)
	}
	o.fields, o.tags = o.fields[:n+1], append(o.tags, tagOf(key))
	f := &o.fields[n] // set piecemeal, which is much faster than copying a struct with pointers
	f.key, f.start, f.valueStart, f.end = key, int32(start), int32(valueStart), int32(end)
	f.twin, f.removed, f.replacement = 0, false, Value{}
	return f
}

// SetAt replaces the value at a position that Find or Add returned.
func (o *Object) SetAt(i int, v Value) {
	o.RemoveTwins(i)
	o.fields[i].replacement = v
	o.edited = true
}

// Delete removes key, if it is there.
func (o *Object) Delete(key string) {
	if i := o.Find(key); i >= 0 {
		o.DeleteAt(i)
	}
}

// DeleteAt removes the field at a position that Find or Add returned.
func (o *Object) DeleteAt(i int) {
	o.RemoveTwins(i)
	o.remove(i)
}

// RemoveTwins removes the repeats of the key at a position, which keeps their last value.
func (o *Object) RemoveTwins(i int) {
	f := &o.fields[i]
	if f.twin == 0 {
		return
	}
	f.replacement = o.At(i)
	for ; f.twin != 0; f.twin = o.fields[f.twin-1].twin {
		o.remove(int(f.twin - 1))
	}
}

func (o *Object) remove(i int) {
	o.fields[i].removed, o.fields[i].replacement = true, Value{}
	o.edited = true
}

// Edited reports whether Append would write anything other than the parsed text.
func (o *Object) Edited() bool { return o.edited }

// All yields each key once, in order, with its value.
func (o *Object) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := range o.Positions() {
			if o.Counts(i) && !yield(o.KeyAt(i), o.At(i)) {
				return
			}
		}
	}
}

// Counts reports whether the field at a position is neither removed nor a repeat.
func (o *Object) Counts(i int) bool { return !o.fields[i].removed && o.Find(o.fields[i].key) == i }

// Append appends the object as JSON, on one line and with no line break after it.
func (o *Object) Append(dst []byte) []byte {
	if !o.edited && o.text != "" {
		return append(dst, o.text...)
	}
	return o.AppendWith(dst, nil, nil)
}

// AppendWith is Append with newer values for the positions for which covers, if not nil,
// is true. If appendValue appends nothing, the field is left out.
func (o *Object) AppendWith(dst []byte, covers func(i int) bool, appendValue func(dst []byte, i int) []byte) []byte {
	o.ensureIndexed()
	dst = append(dst, '{')
	var runStart, runEnd int32 // unchanged neighbours are copied at once, with the commas between them
	flush := func() {
		if runEnd != 0 {
			dst = append(append(dst, o.text[runStart:runEnd]...), ',')
			runEnd = 0
		}
	}
	for i := range o.fields {
		f := &o.fields[i]
		covered := covers != nil && !f.removed && covers(i)
		if !f.removed && !covered && !f.replaced() {
			if runEnd == 0 {
				runStart = f.start
			}
			runEnd = f.end
			continue
		}
		if flush(); f.removed {
			continue
		}
		fieldStart := len(dst)
		if f.end != 0 {
			dst = append(dst, o.text[f.start:f.valueStart]...)
		} else {
			dst = append(AppendQuoted(dst, f.key), ':')
		}
		valueStart := len(dst)
		if covered {
			dst = appendValue(dst, i)
		} else {
			dst = f.replacement.Append(dst)
		}
		if len(dst) == valueStart {
			dst = dst[:fieldStart]
		} else {
			dst = append(dst, ',')
		}
	}
	flush()
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, '}')
}
