//go:build !purego

package event

import "golang.org/x/sys/cpu"

var hasSkeletons = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPCLMULQDQ

// makeSkeleton writes the skeleton of text, which is not empty. The other results are 0 unless it took out:
//
//   - doubts: a control character, bytes that are not UTF-8, a leading zero or an escape in a key.
//   - longEscapes: an escape that is not a backslash and one character.
//
//go:noescape
func makeSkeleton(text string, skeleton *byte, offsets *uint16, rules *rules) (size int, doubts, longEscapes uint64)
