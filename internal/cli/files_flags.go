package cli

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/internal/stream/output"
)

// inputFlags say how to read.
type inputFlags struct {
	format, encoding, unroll  string
	multilineStart, separator string
	multiline                 bool
	header                    headerLine
	maxEventSize              byteSize
}

func (f *inputFlags) register(cmd *cobra.Command) {
	f.format, f.maxEventSize = "auto", input.DefaultMaxEventSize
	flags := cmd.Flags()
	choiceFlag(cmd, &f.format, "format", "how the input is divided into events", "auto", "ndjson", "json", "lines", "mixed", "cri", "csv", "tsv", "rejects")
	flags.StringVar(&f.encoding, "encoding", "", "the `NAME` of the input's encoding, such as windows-1252 (default UTF-8)")
	flags.BoolVar(&f.multiline, "multiline", false, "join to a log line those that continue it, such as a stack trace")
	flags.StringVar(&f.multilineStart, "multiline-start", "", "like --multiline, but an event starts at each line that matches this `REGEX`")
	flags.StringVar(&f.unroll, "unroll", "", "read the array under this top-level `KEY` as the events")
	flags.Var(&f.header, "header", "the line of a table's header, or 0 for none (default: found from the first rows)")
	flags.StringVar(&f.separator, "separator", "", "the `CHARACTER` between a table's cells (default: found from the first rows)")
	flags.Var(&f.maxEventSize, "max-event-size", "the largest event to accept")
}

func (f *inputFlags) inputOptions() (input.Options, error) {
	o := input.Options{
		Format: input.Format(f.format), Encoding: f.encoding, MaxEventSize: int(f.maxEventSize), Unroll: f.unroll,
		Multiline: f.multiline, MultilineStart: f.multilineStart, Header: int(f.header), Separator: f.separator,
	}
	return o, o.Validate()
}

// headerLine is input.Options.Header as a flag, for which 0 means none.
type headerLine int

func (h *headerLine) Type() string   { return "N" }
func (h *headerLine) String() string { return strconv.Itoa(max(int(*h), 0)) }

func (h *headerLine) Set(text string) error {
	line, err := strconv.Atoi(text)
	if err != nil || line < 0 {
		return errors.New("give the number of a line, or 0 for no header")
	}
	*h = headerLine(cmp.Or(line, input.NoHeader))
	return nil
}

// outputFlags say where and how to write.
type outputFlags struct {
	output.Options
	outputFormat string
	moreFormats  []string // that this command alone has
}

func (f *outputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.Path, "output", "o", "", "write to this `FILE`, whole or not at all; {field} and {field:%F} are filled from each event")
	flags.BoolVar(&f.Append, "append", false, "add to the output file")
	flags.BoolVar(&f.Overwrite, "overwrite", false, "let an output path with {field} replace files")
	choiceFlag(cmd, &f.outputFormat, "output-format", "how to write, unless the name of -o says", append([]string{"ndjson", "csv", "tsv"}, f.moreFormats...)...)
	flags.StringVar(&f.Field, "output-field", "", "write only the text of the field with this `NAME`")
	flags.StringSliceVar(&f.Columns, "columns", nil, "write only the fields with these `NAMES` as a table's columns (default: the first event's)")
	flags.BoolVar(&f.NoFormulaGuard, "no-formula-guard", false, "put no ' before a cell that a spreadsheet would run, as for a database load")
}

// fileFlags are for commands that transform an input into an output.
type fileFlags struct {
	inputFlags
	outputFlags
	onError, rejects string
	workers          uint
}

func (f *fileFlags) register(cmd *cobra.Command) {
	f.outputFlags.register(cmd)
	f.inputFlags.register(cmd)
	f.onError = "reject"
	choiceFlag(cmd, &f.onError, "on-error", "what becomes of an event that fails", "reject", "keep", "stop")
	cmd.Flags().StringVar(&f.rejects, "rejects", "", "store rejected events in this `FILE`, to replay with --format rejects")
	workersFlag(cmd, &f.workers)
}

// config is not yet validated.
func (f *fileFlags) config() stream.Config {
	options, _ := f.inputOptions()
	return stream.Config{Workers: int(f.workers), Input: options, OnError: stream.Policy(f.onError)}
}

func (f *fileFlags) target() stream.TargetOptions {
	f.Format = output.Format(f.outputFormat)
	return stream.TargetOptions{Options: f.Options, Rejects: f.rejects}
}
