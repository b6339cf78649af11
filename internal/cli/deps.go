package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// dependencies is what a launcher needs to know to run a pipeline on other machines.
type dependencies struct {
	Files    []string `json:"files"`
	Stateful bool     `json:"stateful"`
}

func (a *app) depsCommand() *cobra.Command {
	var program programFlags
	cmd := &cobra.Command{
		Use:   "deps {SCRIPT | PIPELINE | -e CODE}",
		Short: "List what a script or a pipeline needs on another machine",
		Long: `Print one JSON object. "files" lists the script or pipeline and every file that it imports
or names, lookup tables included. "stateful" is true if it uses C.state or C.onEnd, and so cannot
be given its input in parts.`,
		Example: `  restamp deps clean.js | jq -r '.files[]' | tar -czf job.tar.gz -T -`,
		RunE: func(cmd *cobra.Command, args []string) error {
			p, rest, err := a.compile(&program, args, 0)
			if err != nil {
				return err
			}
			if len(rest) > 0 {
				return fmt.Errorf("deps takes one script or pipeline; see %s --help", cmd.CommandPath())
			}
			found := dependencies{Files: withManifests(p.Files()), Stateful: p.Stateful()}
			if err := json.NewEncoder(a.stdout).Encode(found); err != nil {
				return exitWith(statusIO, err)
			}
			return nil
		},
	}
	program.register(cmd)
	return cmd
}

// withManifests adds the package.json files by which imports from node_modules were found.
func withManifests(files []string) []string {
	all := append([]string{}, files...)
	for _, file := range files {
		for dir := filepath.Dir(file); strings.Contains(dir, "node_modules"); dir = filepath.Dir(dir) {
			manifest := filepath.Join(dir, "package.json")
			if _, err := os.Stat(manifest); err == nil {
				all = append(all, manifest)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
