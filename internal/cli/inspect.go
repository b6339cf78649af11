package cli

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/inspect"
	"github.com/restamp/restamp/internal/stream/input"
)

func (a *app) inspectCommand() *cobra.Command {
	var asJSON, all bool
	var workers uint
	var reading inputFlags
	var times timeFlags
	cmd := &cobra.Command{
		Use:   "inspect [FILE|FOLDER...]",
		Short: "Show which timestamps are in a file or folder, and how to read them",
		Long: `Show where the events have their time, and which other fields hold timestamps: their layouts,
what has to be assumed to read them, the values that are unreadable or far from the rest, and a
histogram. The report ends with a command that normalises them.

For a folder, show the time of each kind of file, one chart of them all, and the command that
merges them. Given one line, mark its timestamp and explain it.`,
		Example: `  restamp inspect sales.csv
  restamp inspect --tz 'app*.log=Europe/Berlin' incident/
  echo 'Mar  5 10:20:30 gate sshd[42]: started' | restamp inspect`,
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			options := inspect.Options{
				Workers: int(workers), EveryField: all, Folder: slices.ContainsFunc(paths, isFolder), Notice: a.note,
				TimeArgs: times.args(), InputArgs: inputArgs(cmd), Paths: pathArgs(paths),
			}
			options.Input, err = reading.inputOptions()
			if err != nil {
				return err
			}
			options.Time, err = a.timeOptions(&times)
			if err != nil {
				return err
			}
			if err := a.inspect(cmd.Context(), paths, options, asJSON); err != nil {
				return exitWith(statusIO, err)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "show every field in full, in a wide file or a folder too")
	flags.BoolVar(&asJSON, "json", false, "write the report as JSON")
	times.register(cmd)
	reading.register(cmd)
	workersFlag(cmd, &workers)
	cmd.Flag("tz").Usage = zoneUsageWithoutScripts
	return cmd
}

func (a *app) inspect(ctx context.Context, paths []string, options inspect.Options, asJSON bool) error {
	sources, err := input.Files(paths, a.stdin)
	if err != nil {
		return err
	}
	progress := a.startProgress(sources, true)
	options.Progress = progress.update
	report, err := inspect.Run(ctx, sources, options)
	progress.stop()
	if err != nil {
		return err
	}
	if asJSON {
		return report.WriteJSON(a.stdout)
	}
	return report.WriteText(a.stdout, termtext.PainterFor(a.stdout), termtext.Width(a.stdout))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// args repeats the flags that were given.
func (f *timeFlags) args() (args []string) {
	add := func(flag, value string) {
		if value != "" {
			args = append(args, flag, value)
		}
	}
	add("--tz", f.zone)
	add("--date-order", f.dateOrder)
	for _, rule := range f.rules {
		if rule.zone != nil {
			add(rule.flag, rule.glob+"="+rule.zone.String())
		} else {
			add(rule.flag, rule.glob+"="+rule.order.String())
		}
	}
	if f.year != 0 {
		add("--year", strconv.Itoa(f.year))
	}
	add("--now", f.now)
	add("--since", f.since)
	add("--until", f.until)
	add("--time-field", f.timeField)
	return args
}

// inputArgs repeats the flags that say how to read.
func inputArgs(cmd *cobra.Command) (args []string) {
	for _, name := range []string{"format", "encoding", "multiline", "multiline-start", "unroll", "header", "separator", "max-event-size"} {
		switch flag := cmd.Flag(name); {
		case !flag.Changed:
		case flag.NoOptDefVal == "":
			args = append(args, "--"+name, flag.Value.String())
		case flag.Value.String() == flag.NoOptDefVal:
			args = append(args, "--"+name)
		}
	}
	return args
}

// pathArgs spells the paths so that none is taken for a flag, even if more flags are added after them.
func pathArgs(paths []string) []string {
	args := slices.Clone(paths)
	for i, path := range paths {
		if path != "-" && strings.HasPrefix(path, "-") {
			args[i] = "./" + path
		}
	}
	return args
}
