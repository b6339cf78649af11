package event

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
		h.fields = append(h.fields, field{start: start, valueStart: int32(len(text)), end: int32(len(text))})
		h.tags = h.tags.with(i, key)
	}
	h.text = string(text)
	return h
}

// has compares the memory of the keys, and not their text.
func (h *heading) has(keys []string) bool {
	return h != nil && len(h.keys) == len(keys) && &h.keys[0] == &keys[0]
}

// SetRow makes o the object in which the first keys, no two of them the same, have these strings
// as their values. The keys must never change, nor the cells while o is in use.
func (o *Object) SetRow(keys, cells []string) {
	o.Reset()
	if len(cells) == 0 {
		return
	}
	if !o.heading.has(keys[:len(cells)]) {
		o.heading = newHeading(keys[:len(cells)])
	}
	o.text, o.cells, o.edited = o.heading.text, cells, true
	o.indexRow()
}

func (o *Object) indexRow() {
	o.fields, o.tags = append(o.fields, o.heading.fields...), append(o.tags, o.heading.tags...)
}

// EditedCells returns a bit for each position that may have changed since SetRow. It reports false
// unless SetRow was given these very keys, no field has been added, and the changes are among the first 63.
func (o *Object) EditedCells(keys []string) (positions uint64, ok bool) {
	return o.changed, o.cells != nil && o.heading.has(keys) && o.Positions() == len(keys) && o.changed>>lastTracked == 0
}
