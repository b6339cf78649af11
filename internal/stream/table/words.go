package table

import (
	"encoding/binary"
	"unsafe"
)

// wordAt returns the eight bytes from i on, with zeros past the end of text, which has at least eight.
func wordAt(text string, i int) uint64 {
	at := min(i, len(text)-8)
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text), len(text))[at:]) >> (8 * (i - at) & 63)
}

// equal sets the high bit of each byte of word that is c.
func equal(word uint64, c byte) uint64 {
	const eachByte, lowBits = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	word ^= eachByte * uint64(c)
	return ^(word&lowBits + lowBits | word | lowBits)
}
