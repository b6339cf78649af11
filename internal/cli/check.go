package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/engine/load"
)

func (a *app) checkCommand() *cobra.Command {
	var program programFlags
	cmd := &cobra.Command{
		Use:   "check {SCRIPT | PIPELINE | -e CODE}...",
		Short: "Find mistakes in scripts and pipelines, without data",
		Long: `Find mistakes without reading any events: syntax, a misspelt or undeclared name, a bad
format or zone, milliseconds given to strftime, and null confused with undefined. Imported
files, and the scripts and conditions of a pipeline, are checked too.

It prints nothing if all is well. Otherwise the exit status is 2.`,
		Example: `  restamp check clean.js ../scripts/*.ts
  restamp check -e '__e.day = C.Time.strftime(Date.now() / 1000, "%F")'`,
		RunE: func(_ *cobra.Command, paths []string) error {
			options, err := a.options(&program.scriptFlags, 0)
			if err != nil {
				return err
			}
			options.ForCheck = true
			var mistakes []error
			if len(program.code) > 0 || len(paths) == 0 {
				p, _, err := program.load(nil, options)
				mistakes = mistakesIn(p, err)
			}
			for _, path := range paths {
				if !strings.HasSuffix(path, ".d.ts") { // *.ts takes in declarations, which never run
					mistakes = append(mistakes, mistakesIn(load.File(path, options))...)
				}
			}
			for _, mistake := range mistakes {
				a.printError("", mistake)
			}
			if len(mistakes) > 0 {
				return exitWith(statusUsage, nil)
			}
			return nil
		},
		ValidArgsFunction: completeScripts,
	}
	program.register(cmd) // imported modules run when they are loaded, and may read C.vars
	return cmd
}

// mistakesIn takes the results of loading a pipeline, and returns all that is wrong with it.
func mistakesIn(p *engine.Engine, loadErr error) []error {
	if loadErr != nil {
		return []error{loadErr}
	}
	found, err := p.Check()
	if err != nil {
		return []error{err}
	}
	mistakes := make([]error, len(found))
	for i, e := range found {
		mistakes[i] = e
	}
	return mistakes
}
