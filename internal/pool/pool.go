// Package pool lends out workers, each to one goroutine at a time.
package pool

import (
	"context"
	"sync"
)

// Pool is safe for concurrent use.
type Pool[T any] struct {
	create func() (*T, error)
	idle   sync.Pool
	only   chan *T // if not nil, holds the single worker, or nil before that is made
}

// New returns a Pool that makes workers as they are needed. If single is set it makes
// one and keeps it, so that the worker's state lasts and callers take turns.
func New[T any](single bool, create func() (*T, error)) *Pool[T] {
	p := &Pool[T]{create: create}
	if single {
		p.only = make(chan *T, 1)
		p.only <- nil
	}
	return p
}

// Get returns a worker, which the caller hands back with Put.
func (p *Pool[T]) Get(ctx context.Context) (*T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var worker *T
	if p.only == nil {
		worker, _ = p.idle.Get().(*T)
	} else {
		select {
		case worker = <-p.only:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if worker != nil {
		return worker, nil
	}
	worker, err := p.create()
	if err != nil {
		p.Put(nil)
	}
	return worker, err
}

// Put hands back a worker, or nil for one that is lost.
func (p *Pool[T]) Put(worker *T) {
	if p.only != nil {
		p.only <- worker
	} else if worker != nil {
		p.idle.Put(worker)
	}
}
