package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// FileZstdWindow is the most memory that a file may ask for, as in the zstd command.
const FileZstdWindow = 128 << 20

const gzipMagic = "\x1f\x8b"

// archiveMagics open gzip, zstd, and the zstd that pzstd writes.
var archiveMagics = []string{gzipMagic, "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}

// IsArchive reports whether data opens like gzip or zstd.
func IsArchive(data []byte) bool { return (&window{buf: data, err: io.EOF}).isArchive() }

// Unpack returns the content of a gzip or zstd archive, which is never itself an archive.
// It refuses zstd that asks for more than zstdWindow bytes of memory.
func Unpack(archive io.Reader, zstdWindow uint64) (io.Reader, error) {
	w := window{from: archive, readSize: 16}
	if !w.isArchive() {
		return nil, errors.New("it is not a gzip or zstd archive")
	}
	err := w.unpack(zstdWindow)
	return w.rest(), err
}

func (w *window) isArchive() bool { return slices.ContainsFunc(archiveMagics, w.opensWith) }

// unpack makes the window yield the content of the archive that it opens with.
func (w *window) unpack(zstdWindow uint64) (err error) {
	var a archiveReader
	if w.opensWith(gzipMagic) {
		a.kind = "gzip"
		a.content, err = newGzipMembers(w.rest())
	} else {
		// Without concurrency the decoder has no goroutines, and need not be closed.
		a.kind = "zstd"
		a.content, err = zstd.NewReader(w.rest(), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
	}
	if err != nil {
		return a.explain(err)
	}
	if w.restart(a); w.isArchive() {
		return errors.New("it is compressed twice; unpack it once first")
	}
	return nil
}

// gzipMembers yields the end of one member without first waiting for the header of the next, as gzip.Reader would.
type gzipMembers struct {
	archive *bufio.Reader
	member  *gzip.Reader
	ended   bool
}

func newGzipMembers(archive io.Reader) (io.Reader, error) {
	g := &gzipMembers{archive: bufio.NewReader(archive)}
	var err error
	g.member, err = gzip.NewReader(g.archive)
	return g, err
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	if g.ended {
		if err := g.member.Reset(g.archive); err != nil {
			return 0, err
		}
	}
	g.member.Multistream(false)
	n, err := g.member.Read(p)
	if g.ended = errors.Is(err, io.EOF); g.ended {
		err = nil
	}
	return n, err
}

// archiveReader names the archive in its errors.
type archiveReader struct {
	kind    string
	content io.Reader
}

func (a archiveReader) Read(p []byte) (int, error) {
	n, err := a.content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = a.explain(err)
	}
	return n, err
}

func (a archiveReader) explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the %s archive is cut short: %w", a.kind, err)
	}
	return fmt.Errorf("in the %s archive: %w", a.kind, err)
}
