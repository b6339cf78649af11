package lookup

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/restamp/restamp/internal/parse"
)

// Kind says how a value is compared with the key column.
type Kind uint8

// The kinds. Among equal keys the first row wins.
const (
	Exact      Kind = iota
	IgnoreCase      // by Unicode's simple case folding
	CIDR            // the narrowest range that holds an address
	Regex           // the first pattern that matches
)

// An Index finds the row for a value.
type Index interface {
	Find(value string) (Row, bool)
}

// newIndex builds an index of a column. It fails on a key that is not of that kind.
func (t *Table) newIndex(kind Kind, column int) (Index, error) {
	var index interface {
		Index
		add(key string, row Row) error
		finish()
	}
	switch kind {
	case CIDR:
		index = new(ranges)
	case Regex:
		index = new(patterns)
	default:
		index = &keys{table: t, column: column, folded: kind == IgnoreCase, seed: maphash.MakeSeed(), slots: make([]uint64, 2<<bits.Len(uint(t.count)))}
	}
	for row, line := range t.rows() {
		if err := index.add(t.Cell(row, column), row); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", t.path, line, err)
		}
	}
	index.finish()
	return index, nil
}

// keys is a hash table with linear probing. Unlike a map it holds no second copy of the keys,
// and a search misses the cache twice: for the slot, and for the row that is wanted anyway.
type keys struct {
	table  *Table
	column int
	folded bool
	seed   maphash.Seed
	slots  []uint64 // the top of the key's hash, above 1 + the row; 0 if free
}

const rowMask = 1<<40 - 1

func (k *keys) add(key string, row Row) error {
	if slot, hash := k.slotFor(key); *slot == 0 {
		*slot = hash&^rowMask | uint64(row+1)
	}
	return nil
}

// finish lets a key that was saved with spaces around it be found without them, unless another row has that key.
func (k *keys) finish() {
	for row := range k.table.rows() {
		if key := k.table.Cell(row, k.column); key != strings.TrimSpace(key) {
			_ = k.add(strings.TrimSpace(key), row) // it never fails
		}
	}
}

func (k *keys) Find(value string) (Row, bool) {
	slot, _ := k.slotFor(value)
	return Row(*slot&rowMask) - 1, *slot != 0
}

// slotFor returns the slot that has the key, or else the free one where it belongs.
func (k *keys) slotFor(key string) (slot *uint64, hash uint64) {
	if k.folded {
		var room [64]byte
		hash = maphash.Bytes(k.seed, appendFolded(room[:0], key))
	} else {
		hash = maphash.String(k.seed, key)
	}
	for at, mask := hash, uint64(len(k.slots)-1); ; at++ {
		slot = &k.slots[at&mask]
		if *slot == 0 {
			return slot, hash
		}
		if (*slot^hash)&^rowMask == 0 {
			if cell := k.table.Cell(Row(*slot&rowMask)-1, k.column); k.equal(cell, key) || k.equal(strings.TrimSpace(cell), key) {
				return slot, hash
			}
		}
	}
}

func (k *keys) equal(a, b string) bool { return a == b || k.folded && strings.EqualFold(a, b) }

// appendFolded gives the same bytes for all texts that [strings.EqualFold] takes as equal.
func appendFolded(dst []byte, text string) []byte {
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
			dst = append(dst, byte(r)-'a'+'A')
		case r < utf8.RuneSelf:
			dst = append(dst, byte(r))
		default:
			least := r
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				least = min(least, other)
			}
			dst = utf8.AppendRune(dst, least)
		}
	}
	return dst
}

type patterns []pattern

type pattern struct {
	re  *regexp.Regexp
	row Row
}

func (p *patterns) add(key string, row Row) error {
	if key == "" { // it would match every value, and hide the rows below it
		return nil
	}
	re, err := regexp.Compile(key)
	if err != nil {
		return parse.ExplainRegexp(err)
	}
	*p = append(*p, pattern{re, row})
	return nil
}

func (*patterns) finish() {}

func (p *patterns) Find(value string) (Row, bool) {
	for _, pattern := range *p {
		if pattern.re.MatchString(value) {
			return pattern.row, true
		}
	}
	return 0, false
}
