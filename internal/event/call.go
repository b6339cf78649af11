package event

import (
	"errors"
	"fmt"
)

// ErrInvalid is wrapped by the errors of ParseInput.
var ErrInvalid = errors.New("invalid event")

// ParseInput is Parse for one event that a host passes in. o points into input.
func (o *Object) ParseInput(input []byte, maxSize int) error {
	if len(input) > maxSize {
		return fmt.Errorf("%w: larger than the limit of %d bytes", ErrInvalid, maxSize)
	}
	if err := o.Parse(View(input)); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return nil
}

// Results are events for a host to keep.
type Results [][]byte

// Add appends the JSON of o, in memory of its own.
func (r *Results) Add(o *Object) {
	const roomForEdits = 96
	*r = append(*r, o.Append(make([]byte, 0, len(o.text)+roomForEdits)))
}
