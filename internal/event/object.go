// Package event holds a JSON object without decoding it. One pass validates the text and
// indexes its keys; writing it out copies whatever was not changed, byte for byte.
//
// An Object points into the text that it was given, which usually lies in a reused
// buffer. Clone any key or value that must outlive the event.
package event

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"math/bits"
	"strings"
	"time"
)

// Source says where an event came from.
type Source struct {
	File    string
	Line    int
	ModTime time.Time // of the file; zero for a pipe
	Meta    *Meta     // set by whoever runs the event
}

// Object is a JSON object whose fields can be read and edited. The zero value is empty.
//
// Each field has a position, which is stable until the next Parse or Reset. As in
// JSON.parse, a repeated key has its first position and its last value. An edit removes the repeats.
type Object struct {
	text      string
	fields    []field
	edits     []edit
	index     []int32  // see lookup.go; empty until it is needed
	tags      tags     // likewise, by position
	changed   uint64   // has a bit for each position that has an edit; the last bit stands for all the rest
	heading   *heading // of the last row
	cells     []string // the values of a row, which text does not have
	skeletons *skeletons
	parses    int // before there were skeletons
	lookups   int
	edited    bool
	unindexed bool // text came from Load, and nothing has needed its fields yet
	notUTF8   bool
	mayRepeat bool // it has text, whose keys have not been compared; see linkRepeats
}

// field has no pointers, so that indexing an event is a few plain stores for each key.
type field struct {
	// The offsets of `"key":value` in the text. All are 0 for an added field, and
	// keyEnd is 0 whenever the key is to be found in the edit.
	start, keyEnd, valueStart, end int32
	// twin links the repeats of a key from its first field, last first: 1 + a position.
	twin int32
	// edit is 1 + an index into edits, or 0, or removed.
	edit int32
}

const removed = -1

// lastTracked is the last position that has a bit in Object.changed.
const lastTracked = 63

func (o *Object) noteChange(position int) { o.changed |= 1 << min(uint(position), lastTracked) }

// edit holds what the text does not.
type edit struct {
	key   string
	value Value // Missing if the text's still holds
}

// keptFields bounds the memory that one huge event leaves behind.
const keptFields = 1 << 14

// Reset makes o empty.
func (o *Object) Reset() {
	if cap(o.fields) > keptFields {
		*o = Object{}
	}
	o.fields, o.edits, o.tags, o.index = o.fields[:0], o.edits[:0], o.tags[:0], o.index[:0]
	o.text, o.cells, o.changed, o.lookups = "", nil, 0, 0
	o.edited, o.unindexed, o.notUTF8, o.mayRepeat = false, false, false, false
}

// Parse makes o the object that text spells. After an error o is empty.
func (o *Object) Parse(text string) error {
	o.Reset()
	if len(text) > math.MaxInt32 {
		return errors.New("larger than the limit of 2 GiB")
	}
	if o.parseBySkeleton(text) {
		return nil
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
	o.text, o.edited, o.notUTF8, o.mayRepeat = text[:end], start > 0, s.notUTF8, true
	return nil
}

// Load is Parse for the text of an object that is known to be valid and on one line.
// It costs nothing unless a field is asked for.
func (o *Object) Load(text string) {
	o.Reset()
	o.text, o.unindexed, o.mayRepeat = text, true, true
}

func (o *Object) scanLoaded() {
	o.unindexed = false
	if o.cells != nil {
		o.indexRow()
		return
	}
	s := scanner{text: o.text}
	s.object(0, 1, o)
}

// Clone returns a copy of o that shares no memory with it.
func (o *Object) Clone() *Object {
	if o.edited || o.unindexed || o.text == "" {
		return &Object{text: View(o.Append(nil)), unindexed: true, mayRepeat: true, notUTF8: o.notUTF8}
	}
	clone := new(Object)
	clone.CopyFrom(o) // any edits are decoded keys, in memory of their own
	clone.text = strings.Clone(o.text)
	return clone
}

// CopyFrom makes o the same as source. They share their text, but not their edits.
func (o *Object) CopyFrom(source *Object) {
	o.Reset()
	o.fields, o.edits = append(o.fields, source.fields...), append(o.edits, source.edits...)
	o.index, o.tags = append(o.index, source.index...), append(o.tags, source.tags...)
	o.text, o.edited, o.unindexed, o.notUTF8 = source.text, source.edited, source.unindexed, source.notUTF8
	o.changed, o.heading, o.cells, o.mayRepeat = source.changed, cmp.Or(source.heading, o.heading), source.cells, source.mayRepeat
}

// Save is CopyFrom for a copy that will seldom be used. If its fields can be found again, they are left until they are needed.
func (o *Object) Save(source *Object) {
	asRead := source.changed == 0 && (source.cells != nil || strings.HasPrefix(source.text, "{"))
	if !asRead {
		o.CopyFrom(source)
		return
	}
	o.Load(source.text)
	o.heading, o.cells, o.edited, o.notUTF8 = source.heading, source.cells, source.edited, source.notUTF8
}

// HasInvalidUTF8 reports whether the parsed text holds bytes that are not UTF-8.
func (o *Object) HasInvalidUTF8() bool { return o.notUTF8 }

// Positions returns how many positions there are, those of removed and repeated fields included.
func (o *Object) Positions() int {
	if o.unindexed {
		o.scanLoaded()
	}
	return len(o.fields)
}

// KeyAt returns the key at a position, or "" if the field was removed.
func (o *Object) KeyAt(i int) string {
	switch f := &o.fields[i]; {
	case f.edit == removed:
		return ""
	case f.keyEnd != 0:
		return o.text[f.start+1 : f.keyEnd-1]
	case i < len(o.cells):
		return o.heading.keys[i]
	default:
		return o.edits[f.edit-1].key
	}
}

// At returns the value at a position that counts; it is Missing if the field was removed.
func (o *Object) At(i int) Value {
	f := &o.fields[i]
	if f.edit == removed {
		return Value{}
	}
	if v := o.replacement(f); v != nil {
		return *v
	}
	if i < len(o.cells) {
		return Text(o.cells[i])
	}
	if f.twin != 0 {
		f = &o.fields[f.twin-1]
	}
	return JSON(o.text[f.valueStart:f.end])
}

// replacement returns nil if f has the value that the text gives it.
func (o *Object) replacement(f *field) *Value {
	if f.edit > 0 {
		if v := &o.edits[f.edit-1].value; v.plain || v.data != "" {
			return v
		}
	}
	return nil
}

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
	position := o.Positions()
	o.fields, o.tags = append(o.fields, field{}), o.tags.with(position, key)
	o.newEdit(position, key, v)
	if len(o.index) > 0 {
		o.indexLast()
	}
	o.edited = true
	return position
}

// decodeLastKey gives the field that has just been scanned its real key, if the text has escapes in it.
func (o *Object) decodeLastKey(quoted string) {
	body, escaped := JSON(quoted).Body()
	if !escaped {
		return
	}
	key := JSON(quoted).Text()
	// Halves of surrogate pairs all decode to U+FFFD. Left as they are spelt, such keys stay apart.
	if strings.Contains(key, "\uFFFD") && strings.Contains(strings.ToLower(body), `\ud`) {
		return
	}
	last := len(o.fields) - 1
	o.fields[last].keyEnd, o.tags = 0, o.tags.with(last, key)
	o.newEdit(last, key, Value{})
}

func (o *Object) newEdit(position int, key string, v Value) {
	o.noteChange(position)
	o.edits = append(o.edits, edit{})
	e := &o.edits[len(o.edits)-1] // filled in place, as the scanner fills a field
	e.key, e.value, o.fields[position].edit = key, v, int32(len(o.edits))
}

// SetAt replaces the value at a position that Find or Add returned.
func (o *Object) SetAt(i int, v Value) {
	f := &o.fields[i]
	o.removeRepeats(f)
	o.edited = true
	if f.edit > 0 {
		o.edits[f.edit-1].value = v
	} else if f.edit != removed {
		o.newEdit(i, "", v)
	}
}

// Delete removes key, if it is there.
func (o *Object) Delete(key string) {
	if i := o.Find(key); i >= 0 {
		o.DeleteAt(i)
	}
}

// DeleteAt removes the field at a position that Find or Add returned.
func (o *Object) DeleteAt(i int) {
	o.removeRepeats(&o.fields[i])
	o.fields[i].edit, o.edited = removed, true
	o.noteChange(i)
}

// RemoveTwins removes the repeats of the key at a position, which keeps their last value.
func (o *Object) RemoveTwins(i int) {
	if o.fields[i].twin != 0 {
		o.SetAt(i, o.At(i))
	}
}

func (o *Object) removeRepeats(f *field) {
	for ; f.twin != 0; f.twin = o.fields[f.twin-1].twin {
		o.fields[f.twin-1].edit = removed
		o.noteChange(int(f.twin - 1))
	}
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
func (o *Object) Counts(i int) bool {
	if o.mayRepeat {
		o.linkRepeats()
	}
	return o.fields[i].edit != removed && (len(o.index) == 0 || o.Find(o.KeyAt(i)) == i)
}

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
	dst = append(dst, '{')
	count := o.Positions()
	fields := o.fields[:count]
	for i := 0; i < len(fields); i++ {
		first := i // unchanged neighbours are copied at once, with the commas between them
		if covers == nil && o.cells == nil && i < lastTracked {
			i = min(i+bits.TrailingZeros64(o.changed>>i), lastTracked, len(fields))
		}
		for i < len(fields) && fields[i].edit == 0 && o.cells == nil && (covers == nil || !covers(i)) {
			i++
		}
		if i > first {
			dst = append(append(dst, o.text[fields[first].start:fields[i-1].end]...), ',')
		}
		if i == len(fields) || fields[i].edit == removed {
			continue
		}
		f, fieldStart := &fields[i], len(dst)
		if f.end != 0 {
			dst = append(dst, o.text[f.start:f.valueStart]...)
		} else {
			dst = append(AppendQuoted(dst, o.KeyAt(i)), ':')
		}
		valueStart := len(dst)
		if covers != nil && covers(i) {
			dst = appendValue(dst, i)
		} else if v := o.replacement(f); v != nil {
			dst = v.Append(dst)
		} else if o.cells != nil {
			dst = AppendQuoted(dst, o.cells[i])
		} else {
			dst = append(dst, o.text[f.valueStart:f.end]...)
		}
		if len(dst) == valueStart {
			dst = dst[:fieldStart]
		} else {
			dst = append(dst, ',')
		}
	}
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, '}')
}
