package cli

import "github.com/spf13/cobra"

func (a *app) runCommand() *cobra.Command {
	var program programFlags
	var files fileFlags
	cmd := &cobra.Command{
		Use:   "run {SCRIPT | PIPELINE | -e CODE} [FILE...]",
		Short: "Run a script or a pipeline on every event",
		Long: `Run a script (.js, .ts) or a pipeline (.yaml, .yml, .json) on every event of the files,
or of standard input, and write the results in input order.

A script sees the event as __e; a line that is not JSON is __e._raw. An event that
fails is left out and reported, and the run goes on.`,
		Example: `  restamp run clean.js events.ndjson
  restamp run -e 'if (__e.level === "DEBUG") drop()' events.ndjson -o kept.ndjson.zst
  tail -f app.log | restamp run -e '__e.ms = C.Time.timestampFinder().find(__e._raw)'
  restamp run clean.js -o 'out/{ts:%Y/%m/%d}/events.ndjson' events.ndjson`,
		RunE: func(cmd *cobra.Command, args []string) error {
			p, paths, err := a.compile(&program, args, files.maxEventSize)
			if err != nil {
				return err
			}
			return a.process(cmd.Context(), p, paths, &files)
		},
	}
	program.register(cmd, files.register)
	return cmd
}
