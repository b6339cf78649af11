// Package termtext prepares text for a terminal: colour where it is wanted, and no
// escape codes from anywhere else.
package termtext

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Size returns the columns and rows of the terminal w, or zeros if it is not one.
func Size(w io.Writer) (width, height int) {
	if f, ok := w.(*os.File); ok {
		width, height, _ = term.GetSize(int(f.Fd()))
	}
	return max(width, 0), max(height, 0)
}

// Width returns the columns of the terminal w, or 80 if it is not one.
func Width(w io.Writer) int {
	width, _ := Size(w)
	return cmp.Or(width, 80)
}

// Style is a colour or a weight.
type Style string

// The styles, as SGR parameters.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Painter styles text, or leaves it plain. The zero value leaves it plain.
type Painter struct{ Colour bool }

// PainterFor returns a Painter that uses colour if w is a terminal and NO_COLOR is not set.
func PainterFor(w io.Writer) Painter {
	return Painter{Colour: IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// Paint returns text in a style. Text from a file must go through Safe first.
func (p Painter) Paint(style Style, text string) string {
	if !p.Colour || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Safe spells out, as escapes, whatever could move the cursor, start a line or reorder
// the display: control characters other than tab, direction marks and invalid UTF-8.
func Safe(text string) string {
	var safe strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		if text[i]-' ' <= '~'-' ' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		var escape string
		switch {
		case r == '\n':
			escape = `\n`
		case r == '\r':
			escape = `\r`
		case size == 1 && r != '\t' && (r == utf8.RuneError || unicode.IsControl(r)):
			escape = fmt.Sprintf(`\x%02x`, text[i])
		case size > 1 && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)):
			escape = fmt.Sprintf(`\u%04x`, r)
		}
		if escape != "" {
			safe.WriteString(text[copied:i])
			safe.WriteString(escape)
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	safe.WriteString(text[copied:])
	return safe.String()
}

// Shorten cuts text to at most limit characters, ending in an ellipsis if it was longer.
func Shorten(text string, limit int) string {
	count, cut := 0, 0
	for i := range text {
		count++
		if count == limit {
			cut = i
		} else if count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}
