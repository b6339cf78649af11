package output

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/restamp/restamp/internal/input"
)

// A codec makes members: archives which, end to end, are one archive. It is safe for concurrent use.
type codec struct {
	magic string // how each of its members opens
	pack  func(dst, text []byte) []byte
}

// codecFor returns the codec that a file's name asks for, or nil.
func codecFor(path string) *codec {
	switch _, ext := input.Extension(path); ext {
	case "":
		return nil
	case ".gz":
		return &codec{"\x1f\x8b\x08\x00", packGzip}
	}
	return &codec{"\x28\xb5\x2f\xfd", packZstd}
}

var gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func packGzip(dst, text []byte) []byte {
	member, w := bytes.NewBuffer(dst), gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(w)
	w.Reset(member)
	_, _ = w.Write(text) // writing to memory cannot fail
	_ = w.Close()
	return member.Bytes()
}

var zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
	// An empty archive is still an archive. NewWriter fails only on a bad option.
	e, _ := zstd.NewWriter(nil, zstd.WithWindowSize(blockSize), zstd.WithEncoderConcurrency(packers()), zstd.WithZeroFrames(true))
	return e
})

func packZstd(dst, text []byte) []byte { return zstdEncoder().EncodeAll(text, dst) }

// packers is how many blocks are compressed at once. Each takes some megabytes.
func packers() int { return min(runtime.GOMAXPROCS(0), 8) }

// ending finds how the text of an archive ends. It fails if the last member is not whole, since no
// reader would get past that to anything added later. Where that member is short, only it is read.
func (c *codec) ending(archive io.ReaderAt, size int64) (ending, error) {
	readFrom := func(start int64) (end ending, err error) {
		content, err := input.Unpack(io.NewSectionReader(archive, start, size-start), input.FileZstdWindow)
		if err == nil {
			_, err = io.Copy(&end, content)
		}
		return end, err
	}
	for _, length := range []int64{4 << 10, 128 << 10, 4 << 20} {
		start := max(size-length, 0)
		tail := make([]byte, size-start)
		if _, err := archive.ReadAt(tail, start); err != nil {
			return noText, err
		}
		if i := bytes.LastIndex(tail, []byte(c.magic)); i >= 0 {
			if end, err := readFrom(start + int64(i)); err == nil && end != noText {
				return end, nil
			}
		}
	}
	end, err := readFrom(0)
	if err != nil {
		return end, fmt.Errorf("move it aside, since events added to it could not be read back: %w", err)
	}
	return end, nil
}
