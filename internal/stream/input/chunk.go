package input

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/sys/cpu"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/series"
	"github.com/restamp/restamp/internal/stream/table"
)

// Chunk is a run of records from one source, not yet parsed. One goroutine uses it at a time.
type Chunk struct {
	buf    []byte
	spans  []span
	layout *layout
	part   *series.Part // nil in a chunk that has no records, or is only looked at
	// A record that is too large to hold comes in parts, one to a chunk.
	continued, continues bool

	next    int // the span to return next
	line    int // the number of the line at offset counted
	counted int
	plain   bool // all of it is UTF-8 without NULs, so no record need be searched
	scratch *scratch

	_ cpu.CacheLinePad // the chunk beside this one is another worker's
}

type span struct {
	start, end  int
	bareWrapper bool
	fragment    bool // the input failed before its end
}

// scratch holds the current record, and text that it needed beyond the chunk's own.
type scratch struct {
	record   Record
	joined   []byte
	row      table.Row
	replayed replayer

	_ cpu.CacheLinePad
}

var chunks = sync.Pool{New: func() any { return &Chunk{scratch: new(scratch)} }}

func newChunk() *Chunk { return chunks.Get().(*Chunk) }

// Release recycles the chunk's memory. Nothing that points into it may be used afterwards.
func (c *Chunk) Release() {
	if c.part != nil {
		c.part.Done()
	}
	if cap(c.buf) > 4*defaultChunkSize {
		return // one huge event should not pin its memory for the rest of the run
	}
	*c = Chunk{buf: c.buf[:0], spans: c.spans[:0], scratch: c.scratch}
	chunks.Put(c)
}

// Detach leaves the chunk's present memory for good to a goroutine that is stuck and may
// still be using it. The current record stays valid, but must be parsed again.
func (c *Chunk) Detach() *Record {
	c.buf, c.scratch = bytes.Clone(c.buf), &scratch{record: c.scratch.record}
	c.scratch.record.row = &c.scratch.row
	return &c.scratch.record
}

// Copy returns a chunk with the same records, and a place of its own among them. It shares the
// text, so it is good until c is released, and is not itself to be released.
func (c *Chunk) Copy() *Chunk {
	again := *c
	again.part, again.scratch = nil, new(scratch)
	return &again
}

// Part returns the chunk's place in its series. That is nil for a copy, and for more of an event that is too large.
func (c *Chunk) Part() *series.Part { return c.part }

// Size returns the length of the chunk's text in bytes.
func (c *Chunk) Size() int { return len(c.buf) }

// Continues reports whether the chunk's last record is too large to hold, and goes on in the next chunk.
func (c *Chunk) Continues() bool { return c.continues }

// Continuation returns the text of a chunk that follows one which Continues. Such a chunk has no records.
func (c *Chunk) Continuation() []byte { return c.buf[c.spans[0].start:c.spans[0].end] }

// Next returns the next record, or nil after the last. The record, and any event parsed
// from it, is good until the next call.
func (c *Chunk) Next() *Record {
	if c.next == len(c.spans) || c.continued {
		return nil
	}
	s, l, r := c.spans[c.next], c.layout, &c.scratch.record
	if c.next == 0 && !l.format.isJSON() && l.format != Rejects {
		c.plain = utf8.Valid(c.buf) && bytes.IndexByte(c.buf, 0) < 0
	}
	c.next++
	if gap := c.buf[c.counted:s.start]; len(gap) == 1 && gap[0] == l.lineEnd {
		c.line++
	} else {
		c.line += bytes.Count(gap, []byte{l.lineEnd})
	}
	c.counted = s.start
	if l.format != JSON && l.format != CRI && l.table == nil && !l.multiline {
		c.counted = s.end // there is no line end inside it to count
	}
	if r.layout != l || r.err != nil { // usually only the line and the text differ from the last record's
		*r = Record{Source: event.Source{File: l.name, ModTime: l.modTime}, layout: l, row: &c.scratch.row}
	}
	r.Source.Line, r.Text, r.plain = c.line, event.View(c.buf[s.start:s.end]), c.plain
	r.Series, r.settled = c.part, ""
	switch {
	case c.continues:
		r.err = l.tooLarge()
	case s.fragment:
		r.err = errFragment
	case s.bareWrapper:
		r.err = errLacksArray(l.unroll)
	case l.format == Rejects:
		c.scratch.replay()
	case !l.multiline && l.format != CRI, strings.IndexByte(r.Text, l.lineEnd) < 0:
	case l.format == CRI:
		c.scratch.joined = appendOwnParts(c.scratch.joined[:0], r.Text)
		r.Text = event.View(c.scratch.joined)
	case len(r.Text) <= l.maxEventSize:
		c.scratch.joined = joinLines(c.scratch.joined[:0], r.Text, l.lineEnd)
		r.Text = event.View(c.scratch.joined)
	}
	if len(r.Text) > l.maxEventSize {
		r.err = l.tooLarge()
	}
	if c.part != nil {
		c.part.Advance(l.format == Rejects, r.settled)
	}
	return r
}
