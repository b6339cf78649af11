package cli

import (
	"time"

	"github.com/spf13/cobra"
)

// shardCommand is for launchers, such as the one for Spark.
func (a *app) shardCommand() *cobra.Command {
	var source sourceFlag
	var script scriptFlags
	var files fileFlags
	var started time.Time
	cmd := &cobra.Command{
		Use:    "shard --started TIME {SCRIPT | PIPELINE | -e CODE} [FILE...]",
		Short:  "Run one part of a job whose parts all share one clock",
		Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := a.options(&script, int(files.maxEventSize))
			if err != nil {
				return err
			}
			p, paths, err := source.load(args, options)
			if err != nil {
				return err
			}
			p.FixClock(started)
			return a.process(cmd.Context(), p, paths, &files)
		},
	}
	cmd.Flags().TimeVar(&started, "started", time.Time{}, []string{time.RFC3339Nano},
		"fix the clock at this `TIME`; unlike --now, it leaves the year of a timestamp to the time of its file")
	cobra.CheckErr(cmd.MarkFlagRequired("started"))
	source.register(cmd)
	files.register(cmd)
	script.register(cmd)
	return cmd
}
