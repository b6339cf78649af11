package value

import (
	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
)

func (e *encoder) object(dst []byte, o *goja.Object, was *origin) []byte {
	var before *object
	if was != nil {
		before = was.object
	}
	light := lightObject(o)
	read := light
	if read == nil && before != nil && before.self == o {
		read = before
	} else if read == nil {
		read = e.spellings[o].object
	}
	switch {
	case read != nil && read.verbatim && !e.canonical && (!read.ordinary || read.catchUp()):
		return e.editedObject(dst, read, before)
	case light != nil && e.replacer == nil && e.allowed == nil:
		return e.respeltObject(dst, light, before)
	case o.ExportType() != proxyType && o.Prototype() == nil && Call(e.isRawJSON, o).ToBoolean():
		return append(dst, e.Text(o.Get("rawJSON"))...)
	}
	return e.plainObject(dst, o, before)
}

// originIn returns what before, which a new object has replaced, had under key.
func (e *encoder) originIn(before *object, key string) *origin {
	if before != nil && before.verbatim && e.unusualSpelling && !e.canonical {
		if s := before.touched(before.find(key)); s != nil {
			return &s.read
		}
	}
	return nil
}

func (e *encoder) plainObject(dst []byte, o *goja.Object, before *object) []byte {
	dst = append(dst, '{')
	write := func(name goja.Value) {
		start, key := len(dst), name.String()
		if stored := e.storedKey(key); stored != key {
			dst = append(event.AppendQuoted(dst, stored), ':')
		} else {
			dst = append(e.appendString(dst, name.(goja.String)), ':')
		}
		dst = endMember(start, len(dst), e.value(dst, e.property(o, name), e.originIn(before, key), member{holder: o, key: key}))
	}
	names := e.allowed
	if names == nil {
		names = itemsOf(Call(e.keys, o))
	}
	for _, name := range names {
		write(name)
	}
	return closeWith(dst, '}')
}

// editedObject copies the object's text, except where the script changed it.
func (e *encoder) editedObject(dst []byte, o, before *object) []byte {
	covered := false
	for i := range o.slots {
		s := &o.slots[i]
		s.covered = s.value != nil && !s.read.holds(s.value)
		if s.covered {
			o.fields.RemoveTwins(s.position)
			covered = true
		}
	}
	if !covered {
		return o.fields.Append(dst)
	}
	return o.fields.AppendWith(dst, func(position int) bool {
		s := o.touched(position)
		return s != nil && s.covered
	}, func(dst []byte, position int) []byte {
		s, key := o.touched(position), o.fields.KeyAt(position)
		was := &s.read
		if was.value == nil {
			was = e.originIn(before, key)
		}
		return e.value(dst, s.value, was, member{holder: o.self, key: key})
	})
}

// respeltObject writes a light object as a plain one would be, decoding only what might be spelt differently.
func (e *encoder) respeltObject(dst []byte, o, before *object) []byte {
	positions := o.order()
	o.positions = nil // a toJSON method may list the keys again
	dst = append(dst, '{')
	for _, at := range positions {
		position := int(at)
		start, key := len(dst), o.fields.KeyAt(position)
		dst = append(event.AppendQuoted(dst, key), ':')
		var v goja.Value
		if s := o.touched(position); s != nil && s.value != nil {
			v = s.value
		} else if json := o.fields.At(position); json.Kind() == event.Missing { // or delete one
			dst = dst[:start]
			continue
		} else if isCanonicalScalar(json) {
			dst = append(json.Append(dst), ',')
			continue
		} else {
			v = o.valueAt(position)
		}
		dst = endMember(start, len(dst), e.value(dst, v, e.originIn(before, key), member{holder: o.self, key: key}))
	}
	o.positions = positions
	return closeWith(dst, '}')
}

func isCanonicalScalar(json event.Value) bool {
	switch json.Kind() {
	case event.String:
		body, escaped := json.Body()
		return !escaped || !hasUnusualEscape(body)
	case event.Number:
		_, scale := shortDecimal(json.Text())
		return scale != 0
	case event.Null, event.Bool:
		return true
	}
	return false
}
