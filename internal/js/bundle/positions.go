package bundle

import (
	"net/url"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/restamp/restamp/internal/diag"
)

// inEntry maps a line of the entry, and an offset in it, to the user's script.
func (b *builder) inEntry(line, offset int) diag.Position {
	lines := strings.Count(b.script.Source, "\n") + 1
	line--
	if line > lines+1 {
		line -= lines + 1
	}
	p := diag.PositionIn(b.script.Name, b.script.Source, min(max(line, 1), lines), 0).AtByte(offset)
	if b.script.Locate != nil {
		return b.script.Locate(p)
	}
	return p
}

func (b *builder) mistake(m api.Message) error {
	e := &diag.Error{Position: diag.Position{File: b.script.Name}, Message: m.Text}
	at := m.Location
	switch {
	case at == nil:
		return e
	case at.File == entryName:
		e.Position = b.inEntry(at.Line, at.Column)
	default:
		e.Position = diag.Position{File: b.pathOf(at.File), Line: at.Line, Source: at.LineText}.AtByte(at.Column)
	}
	switch {
	case strings.HasPrefix(m.Text, "Could not resolve"):
		e.Hint = "a local file starts with ./ or ../, and a package is installed with npm beside the script; Node's own modules are not available"
	case strings.HasPrefix(m.Text, "No matching export") && at.Suggestion != "":
		e.Hint = "did you mean " + at.Suggestion + "?"
	case strings.Contains(m.Text, "await"):
		e.Hint = "async and await are not supported"
	case strings.HasPrefix(m.Text, `Expected ";"`) && strings.HasSuffix(at.LineText[:min(at.Column, len(at.LineText))], "namespace "):
		e.Hint = "a script is the body of a function; move the namespace to a file that it imports"
	case m.Text == `Unexpected "export"`:
		e.Hint = "a script is the body of a function, and exports nothing; move shared code to a file that it imports"
	case strings.HasPrefix(m.Text, `The symbol "__e"`):
		e.Hint = "__e is the event; assign to it to replace it"
	}
	return e
}

// locator maps positions in the bundle back to their files. Only an error pays for reading the map.
func (b *builder) locator(sourceMap []byte) func(diag.Position) diag.Position {
	parse := sync.OnceValues(func() (*sourcemap.Consumer, error) { return sourcemap.Parse("", sourceMap) })
	return func(generated diag.Position) diag.Position {
		consumer, err := parse()
		// Past the last mapping there is no answer, so the search backs up.
		for column := generated.Column - 1; column >= 0 && err == nil; column-- {
			source, _, line, units, ok := consumer.Source(generated.Line, column)
			if !ok {
				continue
			}
			file, _ := url.PathUnescape(source) // esbuild escaped it
			p := diag.PositionIn(b.pathOf(file), consumer.SourceContent(source), line, 0)
			if file == entryName {
				return b.inEntry(line, byteOffset(p.Source, units))
			}
			return p.AtByte(byteOffset(p.Source, units))
		}
		return diag.Position{File: b.script.Name}
	}
}

// byteOffset converts a source map's column, which counts UTF-16 units.
func byteOffset(line string, units int) int {
	for offset, r := range line {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(line)
}
