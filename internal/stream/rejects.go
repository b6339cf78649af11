package stream

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/input"
	"github.com/restamp/restamp/internal/output"
)

// RejectsFile stores rejected events, so that input.Rejects can replay them. It holds their
// secrets too, so only its owner may read it. It is safe for concurrent use.
type RejectsFile struct {
	mu        sync.Mutex
	file      *os.File
	out       *bufio.Writer
	temporary bool
	torn      bool // the last line has no end
}

// OpenRejects opens the rejects file at path, and empties it unless appending is set.
func OpenRejects(path string, appending bool) (*RejectsFile, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if !appending {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, rejectsError(err)
	}
	return &RejectsFile{file: file, torn: lacksLineEnd(path)}, nil
}

// lacksLineEnd reports whether a run was killed while it was writing the file at path.
func lacksLineEnd(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // only read
	var last [1]byte
	_, err = file.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

// TemporaryRejects returns a RejectsFile for events that would otherwise exist nowhere: those
// that did not come from a named file. It is created in the temporary folder for the first of them.
func TemporaryRejects() *RejectsFile { return &RejectsFile{temporary: true} }

// Path returns the name of the file, or "" if a temporary one has not been needed.
func (r *RejectsFile) Path() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.file == nil {
		return ""
	}
	return r.file.Name()
}

// Add stores the event of a failure, if it was rejected. It is to be called from Config.Report.
func (r *RejectsFile) Add(f Failure) error {
	if !f.Rejected() || r.temporary && f.Origin.Rereadable {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.file == nil {
		file, err := os.CreateTemp("", "restamp-rejects-*.ndjson")
		if err != nil {
			return rejectsError(err)
		}
		r.file = file
	}
	if err := r.follow(); err != nil {
		return rejectsError(err)
	}
	if r.out == nil {
		r.out = bufio.NewWriterSize(r.file, 64<<10)
	}
	r.out.Reset(r.file) // forgets an earlier error, since a disk that was full may have room again
	start := r.out.AvailableBuffer()
	if r.torn {
		start = append(start, '\n')
	}
	// The writer's first error sticks, and Flush returns it.
	_, _ = r.out.Write(input.AppendRejectStart(start, f.File, f.Line, f.Err.Error(), f.Origin))
	_, copyErr := strings.NewReader(f.Input).WriteTo(escaper{r.out})
	if f.Rest != nil && copyErr == nil {
		_, copyErr = io.Copy(escaper{r.out}, f.Rest)
	}
	_, _ = r.out.WriteString(input.RejectEnd)
	err := r.out.Flush()
	if r.torn = err != nil; r.torn {
		return rejectsError(err)
	}
	return copyErr
}

// follow leaves a temporary file alone, since its name, once free, could be taken by another user.
func (r *RejectsFile) follow() error {
	if r.temporary {
		return nil
	}
	next, _, err := output.Follow(r.file)
	if err != nil || next == r.file {
		return err
	}
	last := r.file
	r.file, r.torn = next, lacksLineEnd(next.Name())
	return errors.Join(last.Sync(), last.Close())
}

// escaper writes the inside of a JSON string.
type escaper struct{ out *bufio.Writer }

func (e escaper) Write(p []byte) (int, error) { return e.WriteString(event.View(p)) }

func (e escaper) WriteString(text string) (int, error) {
	const step = 8 << 10 // bounds the memory that escaping takes
	for i := 0; i < len(text); i += step {
		if _, err := e.out.Write(event.AppendEscaped(e.out.AvailableBuffer(), text[i:min(i+step, len(text))])); err != nil {
			return i, err
		}
	}
	return len(text), nil
}

// Sync puts the events that have been added on the disk.
func (r *RejectsFile) Sync() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.out == nil {
		return nil
	}
	if info, err := r.file.Stat(); err != nil || !info.Mode().IsRegular() {
		return rejectsError(err)
	}
	return rejectsError(r.file.Sync())
}

// Close syncs and closes the file. Call it before the output replaces an input.
func (r *RejectsFile) Close() error {
	if r.Path() == "" {
		return nil
	}
	return errors.Join(r.Sync(), rejectsError(r.file.Close()))
}

func rejectsError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot store the rejected events: %w", err)
}
