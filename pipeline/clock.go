package pipeline

import (
	"time"

	"github.com/restamp/restamp/internal/pool"
	"github.com/restamp/restamp/jsruntime"
)

// FixClock stops the clock at now, for a job that is spread over machines. Unlike Options.Now,
// which wins over it, it leaves timestamps that have no year to be placed by the time of their
// file. Call it before any event is run.
func (p *Pipeline) FixClock(now time.Time) {
	if p.options.Now != nil {
		return
	}
	p.workers = pool.New(p.Stateful(), func() (*worker, error) {
		w, err := p.newWorker()
		if err != nil {
			return nil, err
		}
		w.defaults.Now = now
		for i := range w.steps {
			for _, runtime := range []*jsruntime.Worker{w.steps[i].condition, w.steps[i].script} {
				if runtime != nil {
					runtime.FixClock(now)
				}
			}
		}
		return w, nil
	})
}
