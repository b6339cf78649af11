package pipeline

import "github.com/restamp/restamp/internal/stream"

// NewTransform returns a worker of the caller's own. Like [Pipeline.Process] it is for
// restamp's commands: those that show what becomes of each event.
func (p *Pipeline) NewTransform() (stream.Transform, error) {
	w, err := p.newWorker()
	if err != nil {
		return nil, err
	}
	return w, nil
}
