package event

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"
)

// The skeleton of some JSON is its text with every string emptied and every run of digits made
// a 1, as in {"":-1.1,"":["",true]}. Provided that what was taken out is well formed, the text is
// valid if its skeleton is. Some processors can make a skeleton far faster than the scanner can read
// the text, and most events of an input share a few. So the scanner reads each of those once.

// skeletons is what an Object remembers from one Parse to the next.
type skeletons struct {
	text    []byte   // the latest skeleton
	offsets []uint16 // where each of its bytes was in the event
	scanned Object
	rules   *rules
	known   [256]knownSkeleton // by hash
}

type knownSkeleton struct {
	text   []byte
	fields []field
}

const (
	// parsesWithoutSkeletons spares their memory to an Object that is used for an event or two.
	parsesWithoutSkeletons = 16
	// longestKnown bounds the memory of the known skeletons.
	longestKnown = 1 << 10
	// vectorBytes is how far past the end of a skeleton, and of its offsets, makeSkeleton may write.
	vectorBytes = 64
)

// rules are what makeSkeleton needs to know of strings. They are taken from the code that the scanner uses.
type rules struct {
	// shortEscapes holds, at its own index, each character that makes a whole escape after a backslash.
	shortEscapes [utf8.RuneSelf]byte
	// These bound the second byte of a character, by the low six bits of its first. Where there is no
	// such character they admit only 0, which is refused as a control character.
	leastSecond, mostSecond [64]byte
}

var scannerRules = sync.OnceValue(func() *rules {
	r := new(rules)
	for c := range byte(len(r.shortEscapes)) {
		if s := (scanner{text: string([]byte{'\\', c})}); s.escape(0) == len(s.text) {
			r.shortEscapes[c] = c
		}
	}
	for i := range byte(len(r.leastSecond)) {
		for second := byte(0x80); second < 0xc0; second++ {
			if _, size := utf8.DecodeRune([]byte{0xc0 + i, second, 0x80, 0x80}); size > 1 {
				r.leastSecond[i], r.mostSecond[i] = cmp.Or(r.leastSecond[i], second), second
			}
		}
	}
	return r
})

// parseBySkeleton is Parse for an empty Object. It reports false, and leaves o empty, for
// whatever it is not sure of, which includes all broken JSON.
func (o *Object) parseBySkeleton(text string) bool {
	if !hasSkeletons || text == "" || len(text) > math.MaxUint16 {
		return false
	}
	if o.skeletons == nil {
		o.parses++
		if o.parses <= parsesWithoutSkeletons {
			return false
		}
		o.skeletons = &skeletons{rules: scannerRules()}
	}
	k := o.skeletons
	if len(k.text) < len(text)+vectorBytes {
		k.text, k.offsets = make([]byte, 2*len(text)+vectorBytes), make([]uint16, 2*len(text)+vectorBytes)
	}
	size, doubts, longEscapes := makeSkeleton(text, &k.text[0], &k.offsets[0], k.rules)
	if doubts != 0 || longEscapes != 0 && !hasValidEscapes(text) {
		return false
	}
	fields, valid := k.fieldsOf(k.text[:size])
	if !valid {
		return false
	}
	o.text, o.mayRepeat = text, true
	o.placeFields(fields, unsafe.Pointer(&k.offsets[0]))
	return true
}

// fieldsOf reports false unless a skeleton is one object, with no space around it.
func (k *skeletons) fieldsOf(skeleton []byte) (_ []field, valid bool) {
	known := &k.known[byte(maphash.Bytes(seed, skeleton))]
	if View(known.text) == View(skeleton) {
		return known.fields, true
	}
	k.scanned.Reset()
	s := scanner{text: View(skeleton)}
	if skeleton[0] != '{' || s.object(0, 1, &k.scanned) != len(skeleton) {
		return nil, false
	}
	if len(skeleton) <= longestKnown {
		known.text, known.fields = append(known.text[:0], skeleton...), append(known.fields[:0], k.scanned.fields...)
	}
	return k.scanned.fields, true
}

// placeFields turns the fields of a skeleton into those of its text. All of their offsets
// lie within the skeleton, and the compiler's checks of that would double the work.
func (o *Object) placeFields(ofSkeleton []field, offsets unsafe.Pointer) {
	inText := func(i int32) int32 { return int32(*(*uint16)(unsafe.Add(offsets, 2*int(i)))) }
	o.fields = slices.Grow(o.fields, len(ofSkeleton))[:len(ofSkeleton)]
	fields, text := o.fields, unsafe.Pointer(unsafe.StringData(o.text))
	for i := range ofSkeleton {
		from, f := &ofSkeleton[i], &fields[i]
		f.start, f.keyEnd, f.valueStart, f.end, f.twin, f.edit = inText(from.start), inText(from.keyEnd), inText(from.valueStart), inText(from.end), 0, 0
	}
	for ; len(fields) > 0; fields = fields[min(len(fields), 8):] {
		var eight uint64
		for i := min(len(fields), 8) - 1; i >= 0; i-- {
			f := &fields[i]
			eight = eight<<8 | uint64(tagOf(unsafe.String((*byte)(unsafe.Add(text, f.start+1)), uint32(f.keyEnd-f.start-2))))
		}
		o.tags = append(o.tags, eight)
	}
}

// hasValidEscapes takes text in which every backslash is inside a string.
func hasValidEscapes(text string) bool {
	s := scanner{text: text}
	for i := 0; i != failed; {
		next := strings.IndexByte(text[i:], '\\')
		if next < 0 {
			return true
		}
		i = s.escape(i + next)
	}
	return false
}
