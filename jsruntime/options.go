package jsruntime

import (
	"cmp"
	"context"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/restamp/restamp/internal/jsvalue"
	"github.com/restamp/restamp/timelib"
)

// The limits that apply where [Options] gives none.
const (
	DefaultTimeout      = 5 * time.Second
	DefaultMaxEventSize = 16 << 20
	DefaultMaxMemory    = 1 << 30
)

// Options say how scripts run. The zero value is ready to use.
type Options struct {
	// Zone is "local time" for C.Time. The default is the host's zone.
	Zone *time.Location
	// Now is the clock, for Date.now and for timestamps that have no year. It must be safe for concurrent use.
	Now func() time.Time
	// YearFromFile leaves timestamps that have no year to be placed by the time of their file, even though Now is set.
	YearFromFile bool
	// Year, if not zero, is the year of timestamps that have none.
	Year int
	// DateOrder says how to read 05/03/2024 where no format is given.
	DateOrder timelib.DateOrder
	// Vars becomes C.vars.
	Vars map[string]string
	// Functions are added under C by their dotted names: "Geo.country" is C.Geo.country.
	Functions map[string]Func

	// Timeout bounds the time that a script spends on one event.
	Timeout time.Duration
	// MaxEventSize bounds an input event, in bytes.
	MaxEventSize int
	// MaxMemory, in bytes, bounds the strings and arrays that a script may ask for and,
	// after [ConfigureProcess], the heap.
	MaxMemory int64

	// Logger gets console output, with the attribute console=true, and one-time notices
	// as warnings. The default is [slog.Default].
	Logger *slog.Logger
}

// Func is a Go function that scripts can call, from several goroutines at once.
//
// An argument is a string, float64, bool, *big.Int, time.Time (for a Date), nil, or a
// map or slice as encoding/json would decode it. The result may be any of those, or
// anything that encoding/json encodes. An error, or a panic, is thrown in the script.
//
// ctx is the caller's. Options.Timeout does not cancel it, so a Func that waits sets its own deadline.
type Func func(ctx context.Context, args ...any) (any, error)

func (o Options) withDefaults() Options {
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.MaxEventSize = cmp.Or(o.MaxEventSize, DefaultMaxEventSize)
	o.MaxMemory = cmp.Or(o.MaxMemory, max(DefaultMaxMemory, 16*int64(o.MaxEventSize)))
	o.Logger = cmp.Or(o.Logger, slog.Default())
	return o
}

// valueLimits keeps any single value within the memory.
func (o Options) valueLimits() jsvalue.Limits {
	return jsvalue.Limits{Text: int(o.MaxMemory / 8), Items: int(o.MaxMemory / 64), Decoded: o.MaxMemory / 4 * 3}
}

// ConfigureProcess applies the three options that Go and goja can only apply to the whole process:
//
//   - Zone, if set, becomes [time.Local], which is the zone of plain Date.
//   - Timeout also stops a regular expression that is backtracking, which nothing else can,
//     and so its stack may grow with MaxMemory, where by default a match of some 20 kB can fill it.
//   - A script that takes the heap past MaxMemory is stopped. The host's own memory counts too.
//
// Call it once, before compiling scripts or starting goroutines that use time.Local.
func ConfigureProcess(options Options) {
	options = options.withDefaults()
	if options.Zone != nil {
		time.Local = options.Zone
	}
	// Just after the script's own limit, so that a catch block cannot swallow the timeout.
	regexp2.DefaultMatchTimeout = options.Timeout + 4*longestTick
	regexp2.DefaultOptimizationOptions.MaxBacktrackingStackSize = options.valueLimits().Items
	heapLimit.Store(options.MaxMemory)
	if softLimit := options.MaxMemory * 3 / 2; debug.SetMemoryLimit(-1) > softLimit {
		debug.SetMemoryLimit(softLimit)
	}
}
