package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/engine/load"
	"github.com/restamp/restamp/internal/js"
	"github.com/restamp/restamp/timelib"
)

// programFlags are for commands that take SCRIPT|PIPELINE as their first argument, or -e CODE.
type programFlags struct {
	scriptFlags
	cmd  *cobra.Command
	code []string
}

// register puts the command's own flags between -e and those for scripts, which is their order in its help.
func (f *programFlags) register(cmd *cobra.Command, own ...func(*cobra.Command)) {
	f.cmd = cmd
	cmd.Flags().StringArrayVarP(&f.code, "eval", "e", nil, "the script's `CODE`, in place of a file (several run in order)")
	for _, register := range own {
		register(cmd)
	}
	f.scriptFlags.register(cmd)
}

// compile is load with the options that the flags give.
func (a *app) compile(f *programFlags, args []string, maxEventSize byteSize) (*engine.Engine, []string, error) {
	options, err := a.options(&f.scriptFlags, maxEventSize)
	if err != nil {
		return nil, nil, err
	}
	return f.load(args, options)
}

// load compiles the script or pipeline, and returns the arguments that are left.
func (f *programFlags) load(args []string, options engine.Options) (*engine.Engine, []string, error) {
	if len(f.code) > 0 {
		options.FS = js.Disk
		p, err := load.Scripts("-e", f.code, options)
		return p, args, err
	}
	if len(args) == 0 {
		return nil, nil, errors.New("name a script or a pipeline, or give code with -e; see " + f.cmd.CommandPath() + " --help")
	}
	p, err := load.File(args[0], options)
	return p, args[1:], err
}

// scriptFlags are for commands that run scripts.
type scriptFlags struct {
	timeFlags
	vars      []string
	timeout   time.Duration
	maxMemory byteSize
}

func (f *scriptFlags) register(cmd *cobra.Command) {
	f.timeFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.vars, "var", nil, "`KEY=VALUE` becomes C.vars.KEY (may be repeated)")
	flags.DurationVar(&f.timeout, "timeout", js.DefaultTimeout, "the most `TIME` that a script may spend on one event")
	flags.Var(&f.maxMemory, "max-memory", "the most memory that scripts may hold (default 1GiB)")
	// For launchers, whose tasks must share one clock. Unlike --now, it leaves the year of a timestamp to the time of its file.
	flags.TimeVar(&f.started, "started", time.Time{}, []string{time.RFC3339Nano}, "the `TIME` at which the whole job started")
	cobra.CheckErr(flags.MarkHidden("started"))
}

// options returns what the flags say, and makes it hold for the whole process.
// maxEventSize is 0 for the default.
func (a *app) options(f *scriptFlags, maxEventSize byteSize) (engine.Options, error) {
	o, err := a.timeOptions(&f.timeFlags)
	if err == nil && o.Zone == nil {
		err = adoptHostZone(os.Getenv("TZ"))
	}
	if err != nil {
		return o, err
	}
	o.Timeout, o.MaxEventSize, o.MaxMemory, o.Vars = f.timeout, int(maxEventSize), int64(f.maxMemory), map[string]string{}
	if f.timeout <= 0 {
		return o, fmt.Errorf("--timeout %v: it must be more than zero", f.timeout)
	}
	for _, pair := range f.vars {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return o, fmt.Errorf("--var %s: write it as KEY=VALUE", pair)
		}
		o.Vars[key] = value
	}
	js.ConfigureProcess(o.Options)
	return o, nil
}

// adoptHostZone makes TZ local time even on a host with no zone files. It refuses a value that Go
// would silently take for UTC, such as JST-9.
func adoptHostZone(tz string) error {
	name := strings.TrimPrefix(tz, ":")
	if name == "" || filepath.IsAbs(name) || slices.Contains([]string{"UTC", "GMT"}, strings.TrimRight(name, "+-0:")) {
		return nil
	}
	zone, err := timelib.LoadZone(name)
	if err != nil {
		zone, err = time.LoadLocation(name) // such as EST5EDT
	}
	if err != nil {
		return fmt.Errorf("the environment has TZ=%s, which is not the name of a zone; give one such as Europe/Berlin, there or with --tz", tz)
	}
	time.Local = zone
	return nil
}
