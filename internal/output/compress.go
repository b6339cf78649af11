package output

import (
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/restamp/restamp/internal/input"
)

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

// compressorFor returns the compressor that a file's name asks for, or nil. It must be Reset before use.
func compressorFor(path string) compressor {
	switch _, ext := input.Extension(path); ext {
	case "":
		return nil
	case ".gz":
		return gzip.NewWriter(nil)
	}
	// The window is that of the zstd command's default level, and an empty archive is still an archive.
	c, _ := zstd.NewWriter(nil, zstd.WithWindowSize(2<<20), zstd.WithZeroFrames(true)) // fails only on a bad option
	return c
}
