package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"time"

	"github.com/restamp/restamp/internal/stream/compress"
)

// StdinName is the name of standard input in messages and rejects.
const StdinName = "stdin"

// Source is one input, not yet opened.
type Source struct {
	Name    string
	Open    func() (io.ReadCloser, error)
	ModTime time.Time // zero unless it is a file

	file       fs.FileInfo                   // nil unless it is a regular file
	again      func() (io.ReadCloser, error) // opens it once more, if that can be done
	rereadable bool
	steady     bool // reading never waits for a writer
	inFolder   bool // it was not itself named
	// besideTables is set if some input of the run is named as a table, so that options for tables are not meant for the others.
	besideTables bool
}

// Files returns a Source for each path, or for each file under it if it is a folder. No path, or "-", stands for stdin,
// unless that is nil. Every file is checked now, so that a wrong name stops the run before anything has been written.
func Files(paths []string, stdin io.Reader) ([]Source, error) {
	var sources []Source
	if len(paths) == 0 && stdin != nil {
		paths = []string{"-"}
	}
	for _, path := range paths {
		if path == "-" && stdin != nil {
			sources = append(sources, FromReader(StdinName, stdin))
			continue
		}
		s, err := fromPath(path)
		switch {
		case errors.Is(err, errFolder):
			sources, err = appendFolder(sources, path)
		case err != nil:
			err = readError(path, err)
		default:
			sources = append(sources, s)
		}
		if err != nil {
			return nil, err
		}
	}
	hasTables := slices.ContainsFunc(sources, func(s Source) bool { return formatByName(s.Name, Options{}).isTable() })
	for i := range sources {
		sources[i].besideTables = hasTables
	}
	return sources, nil
}

var errFolder = errors.New("it is a folder")

func fromPath(path string) (Source, error) {
	s := Source{Name: path, Open: func() (io.ReadCloser, error) { return os.Open(path) }}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return s, err
	case info.IsDir():
		return s, errFolder
	case !info.Mode().IsRegular():
		return s, nil // opening a named pipe would wait for its writer
	}
	s.file, s.ModTime, s.rereadable, s.steady = info, info.ModTime(), true, true
	s.Open = func() (io.ReadCloser, error) {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		return readCloser{readIntact(f), f}, nil
	}
	s.again = s.Open
	f, err := os.Open(path)
	if err != nil {
		return s, err
	}
	return s, f.Close()
}

type readCloser struct {
	io.Reader
	io.Closer
}

// FromReader returns a Source that reads r and leaves it open.
func FromReader(name string, r io.Reader) Source {
	s := Source{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}
	switch r := r.(type) {
	case *os.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			s.file, s.ModTime, s.steady = info, info.ModTime(), true
			s.Open = func() (io.ReadCloser, error) { return io.NopCloser(readIntact(r)), nil }
		} else if err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
			widenPipe(r)
		}
	case io.ReaderAt, *bytes.Buffer: // all of it is there already
		s.steady = true
	}
	if whole, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok && s.steady {
		if start, err := whole.Seek(0, io.SeekCurrent); err == nil {
			s.again = func() (io.ReadCloser, error) {
				return io.NopCloser(io.NewSectionReader(whole, start, math.MaxInt64-start)), nil
			}
		}
	}
	return s
}

// Size returns the length of the source in bytes, if it is a file.
func (s Source) Size() (size int64, known bool) {
	if s.file == nil {
		return 0, false
	}
	return s.file.Size(), true
}

// Rereadable reports whether the source is a named file, which still holds its events after the run.
func (s Source) Rereadable() bool { return s.rereadable }

// AllRereadable reports whether each of the sources is [Source.Rereadable].
func AllRereadable(sources []Source) bool {
	return !slices.ContainsFunc(sources, func(s Source) bool { return !s.rereadable })
}

// IsSmallArchive reports whether the source is a file that is named as an archive, and is soon unpacked.
func (s Source) IsSmallArchive() bool {
	codec, _ := compress.ByName(s.Name)
	return codec != nil && s.rereadable && s.file != nil && s.file.Size() <= 1<<20
}

// Includes reports whether one of the sources is this file, under any name.
func Includes(sources []Source, file fs.FileInfo) bool {
	for _, s := range sources {
		if s.file != nil && os.SameFile(s.file, file) {
			return true
		}
	}
	return false
}

// readError names the input once, whether or not err already does.
func readError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}
