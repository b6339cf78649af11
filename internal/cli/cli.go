// Package cli is the restamp command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/diag/termtext"
)

// The exit statuses.
const (
	statusOK           = 0
	statusEventsFailed = 1
	statusUsage        = 2 // bad usage, script or pipeline, found before any input is read
	statusIO           = 3
)

// version is set by the linker for a release.
var version string

// app holds the streams that every command uses.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	rulesInUse     atomic.Pointer[timeFlags] // set once an input has been held against their globs
}

// Main runs a command line, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(context.Background())
	a.noteUnusedRules()
	if err == nil {
		return statusOK
	}
	status := statusUsage
	if exit, ok := errors.AsType[*exitError](err); ok {
		status, err = exit.status, exit.err
	}
	if err != nil {
		a.printError("", err)
	}
	return status
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "restamp",
		Short: "Run JavaScript on every event of a file or stream, and get timestamps right",
		Long: `restamp runs JavaScript on every event of a file or stream, and gets timestamps right.

Exit status: 0 all well; 1 some events failed; 2 bad usage, script or pipeline;
3 input or output failed.`,
		Example: `  restamp inspect app.log
  restamp convert --field ts --to rfc3339 events.ndjson
  restamp run -e '__e.day = C.Time.timePartition(__e.ts)' events.ndjson`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		a.runCommand(),
		a.convertCommand(),
		a.mergeCommand(),
		a.inspectCommand(),
		a.checkCommand(),
		a.previewCommand(),
		a.testCommand(),
		a.docCommand(),
		a.typesCommand(),
		a.serveCommand(),
		a.depsCommand(),
	)
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
	}
	addCompletions(root)
	cobra.AddTemplateFunc("flagHelp", func(flags *pflag.FlagSet) string {
		// A switch is given alone, so its value would only clutter the help.
		return strings.ReplaceAll(flags.FlagUsagesWrapped(max(termtext.Width(a.stdout), 100)), "[=true|false]", strings.Repeat(" ", 13))
	})
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", " | flagHelp"))
	return root
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return version
}

// exitError ends a command with a status. Any other error means statusUsage.
type exitError struct {
	status int
	err    error // nil if everything has been said
}

func (e *exitError) Error() string { return fmt.Sprintf("exit status %d: %v", e.status, e.err) }
func (e *exitError) Unwrap() error { return e.err }

// exitWith ends a command with a status, after printing err if that is not nil.
func exitWith(status int, err error) error { return &exitError{status: status, err: err} }

// say prints one of restamp's own messages. They may hold names and values from files.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stderr, "restamp: "+termtext.Safe(fmt.Sprintf(format, args...)))
}

// note prints what the user should know, though nothing has failed.
func (a *app) note(notice error) { a.say("note: %s", diag.ForUsers(notice)) }

// printError prints an error after a prefix, such as the position of an event, and
// under it a script's source line.
func (a *app) printError(prefix string, err error) {
	text := diag.ForUsers(err)
	lines, detail := strings.Split(strings.TrimSpace(text), "\n"), ""
	if script, ok := errors.AsType[*diag.Error](err); ok {
		lines, detail = []string{text}, script.Detail() // a thrown line break must not forge a message
	}
	for i, line := range lines {
		lines[i] = termtext.Safe(line)
	}
	fmt.Fprint(a.stderr, "restamp: ", termtext.Safe(prefix), strings.Join(lines, "\n"), "\n", detail)
}
