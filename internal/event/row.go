package event

import "slices"

// A heading is what the rows of one table share: the text and index of their keys.
type heading struct {
	keys   []string
	text   string
	fields []field
	tags   tags
}

func newHeading(keys []string) *heading {
	h, text := &heading{keys: keys}, []byte(nil)
	for i, key := range keys {
		start := int32(len(text))
		text = append(AppendQuoted(text, key), ':')
		h.fields = append(h.fields, field{start: start, valueStart: int32(len(text)), end: int32(len(text)), edit: int32(i + 1)})
		h.tags = h.tags.with(i, key)
	}
	h.text = string(text)
	return h
}

// SetRow makes o the object in which the first keys, no two of them the same, have these
// strings as their values. The keys must not change afterwards.
func (o *Object) SetRow(keys, values []string) {
	o.Reset()
	n := len(values)
	if n == 0 {
		return
	}
	if o.heading == nil || len(o.heading.keys) != n || &o.heading.keys[0] != &keys[0] {
		o.heading = newHeading(keys[:n])
	}
	h := o.heading
	o.text, o.fields, o.tags, o.edited = h.text, append(o.fields, h.fields...), append(o.tags, h.tags...), true
	o.edits = slices.Grow(o.edits, n)[:n]
	for i, value := range values {
		e := &o.edits[i]
		e.key, e.value.data, e.value.plain = keys[i], value, true
	}
}
