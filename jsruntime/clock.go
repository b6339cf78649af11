package jsruntime

import "time"

// FixClock stops the worker's clock at now. Unlike Options.Now, it leaves timestamps that have
// no year to be placed by the time of their file. It is for programs that have no Options.Now.
func (w *Worker) FixClock(now time.Time) {
	w.env.VM.SetTimeSource(func() time.Time { return now })
	w.env.Defaults.Now = now
}
