package output

import "time"

// placed is the time of an encoded event, and where that ends in its batch.
type placed struct {
	at          time.Time
	text, paths int
}

// Place gives a time to what has been added since the last call, so that it can be sorted before it is written.
func (b *Batch) Place(at time.Time) {
	b.placed = append(b.placed, placed{})
	last := &b.placed[len(b.placed)-1] // filled in place, which spares the processor a stall
	last.at, last.text, last.paths = at, len(b.text), len(b.paths)
}

// EachPlaced visits each event that has a time, with the path that it chose, if any.
func (b *Batch) EachPlaced(visit func(at time.Time, path, text []byte) error) error {
	var from placed
	for _, to := range b.placed {
		if err := visit(to.at, b.paths[from.paths:to.paths], b.text[from.text:to.text]); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// AddEncoded adds an event as EachPlaced gave it.
func (b *Batch) AddEncoded(path, text []byte) {
	b.text = append(b.text, text...)
	if len(path) > 0 {
		b.paths = append(b.paths, path...)
		b.routes = append(b.routes, b.Mark())
	}
}
