package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

// writeError names the output once, and never by a temporary name.
type writeError struct {
	name  string
	cause error
}

func newWriteError(name string, err error) error {
	if err == nil || IsWriteError(err) {
		return err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return &writeError{name, err}
}

func (e *writeError) Error() string { return fmt.Sprintf("cannot write %s: %v", e.name, e.cause) }
func (e *writeError) Unwrap() error { return e.cause }

// IsWriteError reports whether err is a failure of the output itself.
func IsWriteError(err error) bool {
	_, ok := errors.AsType[*writeError](err)
	return ok
}

// IsClosedPipe reports whether err means that the reader of the output has gone, as head does.
func IsClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	failed, ok := errors.AsType[*writeError](err)
	return ok && (errors.Is(failed, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(failed, windowsBrokenPipe) || errors.Is(failed, windowsNoData)))
}
