package cli

import (
	"github.com/spf13/cobra"

	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/timeline"
)

const zoneUsageWithoutScripts = "the `[GLOB=]ZONE` of times that name none (may be repeated; default UTC)"

func (a *app) mergeCommand() *cobra.Command {
	var times timeFlags
	var files fileFlags
	cmd := &cobra.Command{
		Use:   "merge [FILE|FOLDER...]",
		Short: "Merge logs, JSON events and tables into one timeline",
		Long: `Write the events of all the inputs in time order, each with _time (UTC) and _file first.
The inputs may be of any mix of formats, compressed or not, sorted or not. The lines of a
stack trace stay together, and an event with no time follows the one before it.

restamp inspect FOLDER shows where each file has its time, and which files name no zone.`,
		Example: `  restamp merge --output-format text incident/syslog incident/pager.csv
  restamp merge incident/ --tz 'app*.log=Europe/Berlin' --unroll Records --since 90m -o timeline.ndjson`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options, err := a.timeOptions(&times)
			if err != nil {
				return err
			}
			options.MaxEventSize = int(files.maxEventSize)
			merge := &timeline.Merge{Options: options}
			if !files.WritesFile() {
				merge.Painter = termtext.PainterFor(a.stdout)
			}
			files.outputFormat, files.Field, err = merge.Output(files.outputFormat, files.Field)
			if err != nil {
				return err
			}
			return a.processWith(cmd.Context(), merge.Stream, paths, &files)
		},
	}
	times.register(cmd)
	files.moreFormats = []string{timeline.TextFormat}
	files.register(cmd)
	cobra.CheckErr(cmd.Flags().MarkHidden("multiline")) // A merge implies it.
	cmd.Flag("tz").Usage = zoneUsageWithoutScripts
	return cmd
}
