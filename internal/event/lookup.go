package event

import (
	"hash/maphash"
	"math/bits"
)

// Most events have a few keys and are asked for fewer, so a search is a scan. An object
// gets a hash index once it has many fields and has been searched often, or turns out
// to repeat a key. The index is a table of 1 + positions with linear probing, which
// unlike a map is reused from one event to the next at no cost.
const (
	indexFields  = 32
	indexLookups = 8
)

var seed = maphash.MakeSeed()

// Find returns the position of key, or -1.
func (o *Object) Find(key string) int {
	if o.lookups++; len(o.index) > 0 || o.Positions() >= indexFields && o.lookups > indexLookups {
		return o.findIndexed(key)
	}
	found := -1
	for i := range o.fields {
		if f := &o.fields[i]; len(f.key) == len(key) && peek(f.key, 0) == peek(key, 0) && f.key == key && !f.removed {
			if found >= 0 {
				return o.findIndexed(key)
			}
			found = i
		}
	}
	return found
}

func (o *Object) findIndexed(key string) int {
	if len(o.index) == 0 {
		o.buildIndex()
	}
	if i := *o.entryFor(key) - 1; i >= 0 && !o.fields[i].removed {
		return int(i)
	}
	return -1
}

// entryFor returns the entry of the index that has key, or else the free one where it belongs.
func (o *Object) entryFor(key string) *int32 {
	mask := uint64(len(o.index) - 1)
	for at := maphash.String(seed, key); ; at++ {
		if entry := &o.index[at&mask]; *entry == 0 || o.fields[*entry-1].key == key {
			return entry
		}
	}
}

func (o *Object) buildIndex() {
	size := 2 << bits.Len(uint(len(o.fields)))
	o.index = append(o.index[:0], make([]int32, size)...)
	for i := range o.fields {
		f := &o.fields[i]
		if f.twin = 0; f.removed {
			continue
		}
		if entry := o.entryFor(f.key); *entry == 0 {
			*entry = int32(i + 1)
		} else {
			first := &o.fields[*entry-1]
			f.twin, first.twin = first.twin, int32(i+1)
		}
	}
}

// indexLast adds the last field, whose key is new, to the index.
func (o *Object) indexLast() {
	if count := len(o.fields); 2*count > len(o.index) {
		o.buildIndex()
	} else {
		*o.entryFor(o.fields[count-1].key) = int32(count)
	}
}
