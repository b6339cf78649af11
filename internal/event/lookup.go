package event

import (
	"hash/maphash"
	"math/bits"
)

// Most events have a few keys, so a search compares a one-byte tag of each, eight at a
// time. An object gets a hash index once it has many fields and has been searched often,
// or turns out to repeat a key. The index is a table of 1 + positions with linear probing,
// which unlike a map is reused from one event to the next at no cost.
const (
	indexFields  = 40
	indexLookups = 12
)

var seed = maphash.MakeSeed()

func tagOf(key string) byte {
	if key == "" {
		return 0
	}
	return byte(len(key))<<5 + key[0]*9 + key[len(key)-1]
}

// tags holds the tag of each position, the first in the lowest byte.
type tags []uint64

// with sets the tag of the last position, or of the next.
func (t tags) with(position int, key string) tags {
	word, shift := uint(position)/8, uint(position)%8*8
	if word == uint(len(t)) {
		return append(t, uint64(tagOf(key)))
	}
	t[word] = t[word]&^(0xff<<shift) | uint64(tagOf(key))<<shift
	return t
}

// Find returns the position of key, or -1.
func (o *Object) Find(key string) int {
	n := o.Positions()
	if n >= indexFields {
		o.lookups++
	}
	if len(o.index) > 0 || o.lookups > indexLookups {
		return o.findIndexed(key)
	}
	wanted, found := eachByte*uint64(tagOf(key)), -1
	for word, eight := range o.tags {
		differences := eight ^ wanted
		for alike := (differences - eachByte) &^ differences & highBits; alike != 0; alike &= alike - 1 {
			i := 8*word + bits.TrailingZeros64(alike)>>3
			if i >= n || !o.hasKeyAt(i, key) {
				continue
			}
			if found >= 0 {
				return o.findIndexed(key)
			}
			found = i
		}
	}
	return found
}

// linkRepeats searches for each key that might be a repeat. If there is then no index, there are none.
func (o *Object) linkRepeats() {
	var seen [256]bool
	for i := range o.fields {
		tag := byte(o.tags[i/8] >> (i % 8 * 8))
		if seen[tag] {
			o.Find(o.KeyAt(i))
		}
		seen[tag] = true
	}
	o.mayRepeat = false
}

func (o *Object) hasKeyAt(i int, key string) bool {
	return o.KeyAt(i) == key && o.fields[i].edit != removed
}

func (o *Object) findIndexed(key string) int {
	if len(o.index) == 0 {
		o.buildIndex()
	}
	return int(*o.entryFor(key)) - 1
}

// entryFor returns the entry of the index that has key, or else the free one where it belongs.
func (o *Object) entryFor(key string) *int32 {
	mask := uint64(len(o.index) - 1)
	for at := maphash.String(seed, key); ; at++ {
		if entry := &o.index[at&mask]; *entry == 0 || o.hasKeyAt(int(*entry-1), key) {
			return entry
		}
	}
}

func (o *Object) buildIndex() {
	size := 2 << bits.Len(uint(len(o.fields)))
	o.index = append(o.index[:0], make([]int32, size)...)
	for i := range o.fields {
		f := &o.fields[i]
		f.twin = 0
		if f.edit == removed {
			continue
		}
		if entry := o.entryFor(o.KeyAt(i)); *entry == 0 {
			*entry = int32(i + 1)
		} else {
			first := &o.fields[*entry-1]
			f.twin, first.twin = first.twin, int32(i+1)
		}
	}
}

// indexLast adds the last field, whose key is new, to the index.
func (o *Object) indexLast() {
	count := len(o.fields)
	if 2*count > len(o.index) {
		o.buildIndex()
		return
	}
	// The entry of a removed field is taken over, or adding and deleting one key would take quadratic time.
	for at, mask := maphash.String(seed, o.KeyAt(count-1)), uint64(len(o.index)-1); ; at++ {
		if entry := &o.index[at&mask]; *entry == 0 || o.fields[*entry-1].edit == removed {
			*entry = int32(count)
			return
		}
	}
}
