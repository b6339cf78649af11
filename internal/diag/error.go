// Package diag is how restamp tells people what is wrong: positions, errors, suggestions, and
// messages that name a setting in the words of whoever reads them.
package diag

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/restamp/restamp/internal/diag/termtext"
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
		line--
		if line == 0 {
			p.Source = strings.TrimRight(source, "\r\n")
			break
		}
	}
	return p
}

// AtByte returns p with its column at an offset in its line.
func (p Position) AtByte(offset int) Position {
	p.Column = utf8.RuneCountInString(p.Source[:min(offset, len(p.Source))]) + 1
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
	// Hint, if not empty, says what to do. It names settings as the format of [Errorf] does.
	Hint string
	// Err, if not nil, is the cause: a limit, or the error of a host's function.
	Err error
	// Fatal, if not empty, says why no later event can be run either.
	Fatal string
}

// Error returns the position and the message, on one line.
func (e *Error) Error() string { return fmt.Sprintf("%v: %s", e.Position, e.Message) }

// Unwrap returns e.Err.
func (e *Error) Unwrap() error { return e.Err }

// HintIn returns the hint, with its settings in a spelling.
func (e *Error) HintIn(s Spelling) string { return s.expand(e.Hint) }

// Detail returns the lines to print under the message on the command line.
func (e *Error) Detail() string { return e.Excerpt(e.HintIn(AsFlags)) }

// Excerpt returns the source with a caret, and any hint. Each line is indented, ends in a line
// break and is safe for a terminal.
func (p Position) Excerpt(hint string) string {
	const shown, before = 120, 60 // characters of a long line
	var detail strings.Builder
	if source := []rune(strings.ReplaceAll(p.Source, "\t", " ")); len(source) > 0 {
		column := min(max(p.Column-1, 0), len(source))
		if len(source) > shown && column > before {
			source, column = append([]rune{'…'}, source[column-before:]...), before+1
		}
		indent := utf8.RuneCountInString(termtext.Safe(string(source[:column])))
		fmt.Fprintf(&detail, "    %s\n    %*s^\n", termtext.Safe(termtext.Shorten(string(source), shown)), indent, "")
	}
	if hint != "" {
		fmt.Fprintf(&detail, "    hint: %s\n", termtext.Safe(hint))
	}
	return detail.String()
}
