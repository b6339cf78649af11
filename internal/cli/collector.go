package cli

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/restamp/restamp/internal/js"
)

// garbagePerWorker is how many bytes each worker may allocate between collections.
const garbagePerWorker = 7 << 20

// growthPercent is the GOGC of a run. What a busy script allocates during a collection counts as kept, and Go's 100 would double that too.
const growthPercent = 60

// shortRun is how long a run goes before its first collection.
const shortRun = 5 * time.Millisecond

// relaxCollector makes collections rarer until the function that it returns is called.
//
// Scripts make much garbage and keep almost none, so by default Go would collect every
// few thousand events. A higher GOGC would also multiply a large C.state; a block that
// is never touched takes no real memory, and adds only a constant.
func relaxCollector(workers int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	workers = min(cmp.Or(workers, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0), 16)
	size := min(garbagePerWorker*100/growthPercent*int64(workers), js.HeapLimit()/4) // the collector's own limit does count it
	// The block would start a collection at once, which is a sixth of the time of a run on one event.
	percent := debug.SetGCPercent(-1)
	collect := sync.OnceFunc(func() { debug.SetGCPercent(growthPercent) })
	time.AfterFunc(shortRun, collect)
	ballast := make([]byte, size)
	js.Excuse(size)
	return func() {
		collect()
		debug.SetGCPercent(percent)
		js.Excuse(-size)
		runtime.KeepAlive(ballast)
	}
}
