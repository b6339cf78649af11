package jsruntime

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/restamp/restamp/internal/termtext"
)

// Causes of an [Error], for [errors.Is].
var (
	// ErrTimeout means that a script outlasted Options.Timeout. It is also a [context.DeadlineExceeded].
	ErrTimeout = fmt.Errorf("the script timed out: %w", context.DeadlineExceeded)
	// ErrMemory means that a script took the heap past Options.MaxMemory.
	ErrMemory = errors.New("the script ran out of memory")
)

// Position is a place in a script or a pipeline file.
type Position struct {
	File string
	// Line and Column count from 1, Column in characters. Both are 0 if only the file is known.
	Line, Column int
	// Source is the text of the line.
	Source string
}

// PositionIn returns the position at a line and column of text.
func PositionIn(file, text string, line, column int) Position {
	p := Position{File: file, Line: line, Column: column}
	for source := range strings.Lines(text) {
		if line--; line == 0 {
			p.Source = strings.TrimRight(source, "\r\n")
			break
		}
	}
	return p
}

// String returns "file:line:column".
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Error is a mistake in a script or a pipeline file, or a script's failure on an event.
// It holds text from the event only if the script itself threw that.
type Error struct {
	Position
	Message string
	// Hint, if not empty, says what to do.
	Hint string
	// Err, if not nil, is ErrTimeout, ErrMemory or the error of a host's Func.
	Err error

	fatal, stuck bool
}

// Error returns the position and the message, on one line.
func (e *Error) Error() string { return fmt.Sprintf("%v: %s", e.Position, e.Message) }

// Unwrap returns e.Err.
func (e *Error) Unwrap() error { return e.Err }

// Fatal reports whether later events would fail or be wrong too, because C.state is lost or too large.
func (e *Error) Fatal() bool { return e.fatal }

// Stuck reports whether the script could not be interrupted and its runtime was given up on.
// That runtime uses a core until its built-in returns, which may be never.
func (e *Error) Stuck() bool { return e.stuck }

// Detail returns the lines to print under the message: the source with a caret, and
// the hint. Each is indented, ends in a line break and is safe for a terminal.
func (e *Error) Detail() string {
	const shown, before = 120, 60 // characters of a long line
	var detail strings.Builder
	if source := []rune(strings.ReplaceAll(e.Source, "\t", " ")); len(source) > 0 {
		column := min(max(e.Column-1, 0), len(source))
		if len(source) > shown && column > before {
			source, column = append([]rune{'…'}, source[column-before:]...), before+1
		}
		indent := utf8.RuneCountInString(termtext.Safe(string(source[:column])))
		fmt.Fprintf(&detail, "    %s\n    %*s^\n", termtext.Safe(termtext.Shorten(string(source), shown)), indent, "")
	}
	if e.Hint != "" {
		fmt.Fprintf(&detail, "    hint: %s\n", termtext.Safe(e.Hint))
	}
	return detail.String()
}
