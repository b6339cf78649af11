package pipeline

import (
	"slices"

	"github.com/restamp/restamp/jsruntime"
)

// Check returns what [jsruntime.Program.Check] finds in every script and condition.
func (p *Pipeline) Check() ([]*jsruntime.Error, error) {
	var mistakes []*jsruntime.Error
	for _, s := range p.steps {
		for _, program := range []*jsruntime.Program{s.condition, s.script} {
			if program == nil {
				continue
			}
			found, err := program.Check()
			if err != nil {
				return nil, err
			}
			for _, e := range found {
				// Several steps may use one file.
				if !slices.ContainsFunc(mistakes, func(seen *jsruntime.Error) bool { return *seen == *e }) {
					mistakes = append(mistakes, e)
				}
			}
		}
	}
	return mistakes, nil
}
