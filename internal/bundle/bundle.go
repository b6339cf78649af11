// Package bundle turns TypeScript, and scripts with imports, into one piece of JavaScript.
package bundle

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
	"github.com/tidwall/gjson"

	"github.com/restamp/restamp/internal/jsast"
	"github.com/restamp/restamp/jsruntime"
)

// entryName stands for the user's script inside esbuild.
const entryName = "<script>"

// Build bundles a script with what it imports from dir. It also returns the paths of the
// imported files. A mistake is a *jsruntime.Error.
func Build(script jsruntime.Script, dir string, typeScript bool) (jsruntime.Script, []string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return jsruntime.Script{}, nil, err
	}
	b := builder{script: script, dir: dir, loader: api.LoaderJS}
	if typeScript {
		b.loader = api.LoaderTS
	}
	result := api.Build(api.BuildOptions{
		Stdin:         &api.StdinOptions{Contents: b.entry(), ResolveDir: absolute, Sourcefile: entryName, Loader: b.loader},
		AbsWorkingDir: absolute,
		Outfile:       "bundle.js", // never written
		Bundle:        true,
		Format:        api.FormatESModule,
		Platform:      api.PlatformBrowser, // of a package's builds, the one that does without Node
		Target:        api.ES2022,
		Sourcemap:     api.SourceMapExternal,
		LegalComments: api.LegalCommentsNone,
		Metafile:      true,
	})
	if len(result.Errors) > 0 {
		return jsruntime.Script{}, nil, b.mistake(result.Errors[0])
	}
	bundled := jsruntime.Script{Name: script.Name, Module: true}
	for _, file := range result.OutputFiles {
		if strings.HasSuffix(file.Path, ".map") {
			bundled.Locate = b.locator(file.Contents)
		} else {
			bundled.Source = string(file.Contents)
		}
	}
	var imported []string
	for path := range gjson.Get(result.Metafile, "inputs").ForEach {
		if name := path.String(); name != entryName && !strings.HasPrefix(name, "(disabled):") {
			imported = append(imported, filepath.Join(dir, name))
		}
	}
	return bundled, imported, nil
}

type builder struct {
	script jsruntime.Script
	dir    string
	loader api.Loader
}

var moduleStatement = sync.OnceValue(func() *regexp.Regexp {
	const gap = `(?:\s|//.*|/\*(?s:.*?)\*/)`
	return regexp.MustCompile(`^(?:import(?:` + gap + `|[\pL\pN_$*{},])*?(?:'[^'\n]*'|"[^"\n]*")(?:\s*(?:with|assert)\s*\{[^}]*\})?|export\s*\{\s*\})[ \t]*;?`)
})

// entry returns the script as a module: its body in a function, since a module cannot
// return, and then its imports. Each half has all the script's lines, with the other
// half's text blanked, so that positions map straight back.
//
// An import is found by esbuild objecting to it inside the function, so one in a string
// or a comment is left alone.
func (b builder) entry() string {
	body := []byte(strings.TrimPrefix(b.script.Source, "\uFEFF"))
	if strings.HasPrefix(string(body), "#!") {
		copy(body, "//")
	}
	imports := blank(string(body))
	for {
		wrapped := jsast.MainFunction + "(function(){\n" + string(body) + "\n});\n"
		start, end := b.misplacedImport(wrapped, string(body))
		if start == end {
			return wrapped + string(imports)
		}
		copy(imports[start:end], body[start:end])
		copy(body[start:end], blank(string(body[start:end])))
		body[start] = ';'
		if end < len(imports) && imports[end] == ' ' {
			imports[end] = ';'
		}
	}
}

func (b builder) misplacedImport(wrapped, body string) (start, end int) {
	if !strings.Contains(body, "import") && !strings.Contains(body, "export") {
		return 0, 0
	}
	mistakes := api.Transform(wrapped, api.TransformOptions{Loader: b.loader}).Errors
	if len(mistakes) == 0 || mistakes[0].Location == nil {
		return 0, 0
	}
	at, offset := mistakes[0].Location, 0
	for _, line := range strings.SplitAfter(body, "\n")[:min(max(at.Line-2, 0), strings.Count(body, "\n"))] {
		offset += len(line)
	}
	offset += at.Column
	before := body[:min(offset+len("import"), len(body))]
	if start = max(strings.LastIndex(before, "import"), strings.LastIndex(before, "export")); start < 0 {
		return 0, 0
	}
	if end = start + len(moduleStatement().FindString(body[start:])); end <= offset {
		return 0, 0
	}
	return start, end
}

func blank(text string) []byte {
	blanked := []byte(text)
	for i, c := range blanked {
		if c != '\n' && c != '\r' {
			blanked[i] = ' '
		}
	}
	return blanked
}

// inEntry maps a line of the entry, and a column from 1, to the user's script.
func (b builder) inEntry(line, column int) jsruntime.Position {
	lines := strings.Count(b.script.Source, "\n") + 1
	if line--; line > lines+1 {
		line -= lines + 1
	}
	p := jsruntime.PositionIn(b.script.Name, b.script.Source, min(max(line, 1), lines), column)
	if b.script.Locate != nil {
		return b.script.Locate(p)
	}
	return p
}

func (b builder) mistake(m api.Message) error {
	e := &jsruntime.Error{Position: jsruntime.Position{File: b.script.Name}, Message: m.Text}
	if at := m.Location; at != nil {
		column := utf8.RuneCountInString(at.LineText[:min(at.Column, len(at.LineText))]) + 1
		if e.Position = b.inEntry(at.Line, column); at.File != entryName {
			e.Position = jsruntime.Position{File: filepath.Join(b.dir, at.File), Line: at.Line, Column: column, Source: at.LineText}
		}
	}
	if strings.HasPrefix(m.Text, "Could not resolve") {
		e.Hint = "a local file starts with ./ or ../, and a package is installed with npm beside the script; Node's own modules are not available"
	}
	return e
}

// locator maps positions in the bundle back to their files. Only an error pays for reading the map.
func (b builder) locator(sourceMap []byte) func(jsruntime.Position) jsruntime.Position {
	parse := sync.OnceValues(func() (*sourcemap.Consumer, error) { return sourcemap.Parse("", sourceMap) })
	return func(generated jsruntime.Position) jsruntime.Position {
		if consumer, err := parse(); err == nil {
			// Past the last mapping there is no answer, so the search backs up.
			for column := generated.Column - 1; column >= 0; column-- {
				source, _, line, originalColumn, ok := consumer.Source(generated.Line, column)
				file, _ := url.PathUnescape(source) // esbuild escaped it
				if file == entryName {
					return b.inEntry(line, originalColumn+1)
				} else if ok {
					return jsruntime.PositionIn(filepath.Join(b.dir, file), consumer.SourceContent(source), line, originalColumn+1)
				}
			}
		}
		return jsruntime.Position{File: b.script.Name}
	}
}
