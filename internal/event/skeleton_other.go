//go:build !amd64 || purego

package event

// Without instructions that pack a vector's bytes, making a skeleton is no faster than scanning the text.
const hasSkeletons = false

func makeSkeleton(string, *byte, *uint16, *rules) (size int, doubts, longEscapes uint64) {
	return 0, 1, 0
}
