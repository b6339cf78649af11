package js

import (
	"cmp"
	"io/fs"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/restamp/restamp/internal/js/builtins"
	"github.com/restamp/restamp/internal/js/value"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/timelib"
)

// The limits that apply where [Options] gives none.
const (
	DefaultTimeout      = 5 * time.Second
	DefaultMaxEventSize = input.DefaultMaxEventSize
	DefaultMaxMemory    = 1 << 30
)

// Options are those of package jsruntime, which documents them and converts to this type.
type Options struct {
	Zone         *time.Location
	Now          func() time.Time
	Year         int
	DateOrder    timelib.DateOrder
	ForInput     func(name string) (*time.Location, timelib.DateOrder)
	TimeField    string
	Since, Until time.Time
	Vars         map[string]string
	Functions    map[string]builtins.HostFunc
	FS           fs.FS
	Timeout      time.Duration
	MaxEventSize int
	MaxMemory    int64
	Logger       *slog.Logger
}

// WithDefaults fills in the limits and the logger.
func (o Options) WithDefaults() Options {
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.MaxEventSize = cmp.Or(o.MaxEventSize, DefaultMaxEventSize)
	o.MaxMemory = cmp.Or(o.MaxMemory, max(DefaultMaxMemory, 16*int64(o.MaxEventSize)))
	o.Logger = cmp.Or(o.Logger, slog.Default())
	return o
}

// valueLimits keeps any single value within the memory.
func (o Options) valueLimits() value.Limits {
	return value.Limits{Text: int(o.MaxMemory / 8), Items: int(o.MaxMemory / 64), Decoded: o.MaxMemory / 4 * 3}
}

// ConfigureProcess applies MaxMemory to the heap, which is the whole process's.
func ConfigureProcess(options Options) {
	options = options.WithDefaults()
	heapLimit.Store(options.MaxMemory)
	if softLimit := options.MaxMemory * 3 / 2; debug.SetMemoryLimit(-1) > softLimit {
		debug.SetMemoryLimit(softLimit)
	}
}
