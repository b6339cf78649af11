package input

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/restamp/restamp/internal/event"
)

// This file writes and reads the lines of a rejects file. Users keep such files, so every
// later release must read what this one writes: add keys, and never change what one means.

const (
	// A line of a rejects file is longer than its event by at most this factor and this many bytes.
	escapeGrowth   = int64(len(`\u0000`))
	rejectOverhead = 1 << 20
)

// Origin is what it takes, besides its text, to read a record again.
type Origin struct {
	Format     Format
	Table      *Table // for a row
	ModTime    time.Time
	Rereadable bool // the record is in a named file
}

// RejectEnd closes the line that AppendRejectStart opens.
const RejectEnd = "\"}\n"

// AppendRejectStart appends a line of a rejects file as far as the event's text. That goes
// last, through event.AppendEscaped, so that it can be written a part at a time.
func AppendRejectStart(dst []byte, file string, line int, cause string, o Origin) []byte {
	dst = event.AppendQuoted(append(dst, `{"file":`...), file)
	dst = strconv.AppendInt(append(dst, `,"line":`...), int64(line), 10)
	dst = event.AppendQuoted(append(dst, `,"error":`...), cause)
	dst = event.AppendQuoted(append(dst, `,"format":`...), string(o.Format))
	if !o.ModTime.IsZero() {
		dst = append(o.ModTime.UTC().AppendFormat(append(dst, `,"modified":"`...), time.RFC3339Nano), '"')
	}
	if t := o.Table; t != nil {
		separator := string(rune(t.Separator))
		if t.spaced {
			separator += " "
		}
		dst = event.AppendQuoted(append(dst, `,"separator":`...), separator)
		dst = appendNames(append(dst, `,"columns":`...), t.Named())
		if t.named < len(t.Columns) {
			dst = appendNames(append(dst, `,"optional_columns":`...), t.Columns[t.named:])
		}
	}
	return append(dst, `,"input":"`...)
}

func appendNames(dst []byte, names []string) []byte {
	dst = append(dst, '[')
	for i, name := range names {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = event.AppendQuoted(dst, name)
	}
	return append(dst, ']')
}

// HoldsOnlyCopy reports whether path is a rejects file with an event whose source is gone or has changed.
func HoldsOnlyCopy(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	sources, err := Files([]string{path}, nil)
	if err != nil {
		return true
	}
	var intact event.Source
	for item, err := range Events(sources, Options{Format: Rejects}, nil) {
		if err != nil || errors.Is(item.Err, errTooLarge) && item.Source.File == path { // too long to see where it is from
			return true
		}
		if from := item.Source; from.File != intact.File || !from.ModTime.Equal(intact.ModTime) {
			if info, err := os.Stat(from.File); err != nil || !info.ModTime().Equal(from.ModTime) {
				return true
			}
			intact = from
		}
	}
	return false
}

var (
	errNotReject = errors.New(`not a line of a rejects file, which has "file", "line" and "input", and for a row "separator" and "columns"`)
	errNewReject = errors.New(`the rejected event has a "format" that this release does not know`)
)

// replayedLayout remembers the last reject's layout, which the next most likely shares.
type replayedLayout struct {
	key    [6]string
	parent *layout
	layout *layout
}

// replay turns the current record, a line of a rejects file, into the record that it holds.
func (s *scratch) replay() {
	// A line that could not be replayed is itself set aside, inside another.
	for r := &s.record; r.layout.format == Rejects && r.err == nil; {
		r.err = s.unwrap(r)
	}
}

func (s *scratch) unwrap(r *Record) error {
	line := &s.envelope
	if line.Parse(r.Text) != nil {
		return errNotReject
	}
	text := line.Get("input")
	number, err := strconv.Atoi(line.Get("line").Text())
	if err != nil || text.Kind() != event.String || line.Get("file").Kind() != event.String {
		return errNotReject
	}
	var key [6]string
	for i, name := range [...]string{"file", "format", "modified", "separator", "columns", "optional_columns"} {
		key[i], _ = line.Get(name).Body()
	}
	if last := &s.replayed; last.key != key || last.parent != r.layout {
		l, err := layoutOfReject(line, *r.layout)
		if err != nil {
			return err
		}
		for i := range key {
			key[i] = strings.Clone(key[i])
		}
		*last = replayedLayout{key, r.layout, l}
	}
	r.layout, r.Text = s.replayed.layout, text.Text()
	r.Source = event.Source{File: r.layout.name, Line: number, ModTime: r.layout.modTime}
	return nil
}

func layoutOfReject(line *event.Object, l layout) (*layout, error) {
	l.name = strings.Clone(line.Get("file").Text())
	l.format = Format(strings.Clone(line.Get("format").Text()))
	l.modTime, _ = time.Parse(time.RFC3339Nano, line.Get("modified").Text()) // without one, it came from a pipe
	if l.format == Auto {
		l.format = Mixed
	}
	if (Options{Format: l.format}).Validate() != nil {
		return nil, errNewReject
	}
	if !l.format.isTable() {
		return &l, nil
	}
	separator, required := line.Get("separator").Text(), readNames(line.Get("columns"))
	if separator == "" {
		return nil, errNotReject
	}
	l.table = &Table{
		Columns: slices.Concat(required, readNames(line.Get("optional_columns"))), named: len(required),
		Separator: separator[0], spaced: separator[1:] == " ", plainQuotes: separator[0] == '\t',
	}
	return &l, nil
}

func readNames(array event.Value) (names []string) {
	for name := range array.Items() {
		names = append(names, strings.Clone(name.Text()))
	}
	return names
}
