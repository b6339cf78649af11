package pipeline

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/restamp/restamp/internal/bundle"
	"github.com/restamp/restamp/jsruntime"
)

// decodeSource lets a byte-order mark choose UTF-16, in which PowerShell saves text.
func decodeSource(content []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return string(text), err
}

// compileScript bundles only what goja cannot take as it is, so plain scripts start at once.
func (p *Pipeline) compileScript(script jsruntime.Script, dir string, lang language) (*jsruntime.Program, error) {
	if lang != typeScript {
		program, err := jsruntime.Compile(script, p.options)
		if err == nil || !strings.Contains(script.Source, "import") {
			return program, err
		}
	}
	bundled, imported, err := bundle.Build(script, dir, lang == typeScript)
	if err != nil {
		return nil, err
	}
	p.files = append(p.files, imported...)
	return jsruntime.Compile(bundled, p.options)
}

// compileCondition makes a program that drops the events for which an expression is false.
func (p *Pipeline) compileCondition(expression jsruntime.Script) (*jsruntime.Program, error) {
	lines := strings.Count(strings.TrimRight(expression.Source, "\n"), "\n") + 1
	return jsruntime.Compile(jsruntime.Script{
		Name:   expression.Name,
		Source: "if (!(\n" + expression.Source + "\n)) drop()",
		Locate: func(at jsruntime.Position) jsruntime.Position {
			return expression.Locate(jsruntime.PositionIn(at.File, expression.Source, min(max(at.Line-1, 1), lines), at.Column))
		},
	}, p.options)
}
