package jsruntime

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/jsast"
	"github.com/restamp/restamp/internal/lint"
)

// Check returns the mistakes that compile but are wrong whatever the events hold, such
// as a misspelt built-in or a bad zone name. Installed packages are not judged.
func (p *Program) Check() ([]*Error, error) {
	tree, err := jsast.Parse(p.script.Name, p.script.Source, p.script.Module) // p.tree has been rewritten
	if err != nil {
		return nil, err
	}
	w, err := p.workers.Get(context.Background()) // its globals include what modules have added
	if err != nil {
		return nil, err
	}
	defer p.workers.Put(w)
	var mistakes []*Error
	for _, finding := range lint.Check(tree, lint.Environment{
		Globals:   w.env.VM.GlobalObject().GetOwnPropertyNames(),
		Functions: slices.Sorted(maps.Keys(p.settings.Host)),
	}) {
		e := &Error{Position: p.script.position(finding.Line, finding.Column), Message: finding.Message}
		if e.Hint = cmp.Or(finding.Hint, w.hint(e)); p.isUsersOwn(e.Position) {
			mistakes = append(mistakes, e)
		}
	}
	return mistakes, nil
}

// isUsersOwn is false in a package, and in code that a bundler made up, which has no line.
func (p *Program) isUsersOwn(at Position) bool {
	return at.Line > 0 && (at.File == p.script.Name || !slices.Contains(strings.Split(filepath.ToSlash(at.File), "/"), "node_modules"))
}
