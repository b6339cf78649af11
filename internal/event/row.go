package event

import "slices"

// SetRow makes o the object in which the first keys, no two of them the same, have these strings
// as their values. It fills the fields in place, which is several times as fast as adding each.
func (o *Object) SetRow(keys, values []string) {
	o.Reset()
	o.fields, o.edited = slices.Grow(o.fields, len(values))[:len(values)], true
	clear(o.fields)
	for i, value := range values {
		f := &o.fields[i]
		f.key, f.replacement.data, f.replacement.plain = keys[i], value, true
	}
}
