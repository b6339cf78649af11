package input

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/cpu"
	"golang.org/x/text/encoding"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/stream/table"
)

// Origin is how a source is read.
type Origin struct {
	Format     Format
	Table      *table.Table // for rows
	Separator  byte         // that the options give, or 0
	Rereadable bool         // it is a named file
}

// layout is what the records of one source have in common.
type layout struct {
	_ cpu.CacheLinePad // Every worker reads this for each record, while the framer that was made beside it is written to.

	name         string
	modTime      time.Time
	rereadable   bool
	format       Format
	table        *table.Table
	separator    byte
	lineEnd      byte
	multiline    bool
	unroll       string
	maxEventSize int
	replayed     bool
	anyBytes     bool
	strayNames   bool // the table's header is not UTF-8
	// strayEncoding is that of the rejected events which are not UTF-8. The others were decoded before they were stored.
	strayEncoding encoding.Encoding

	_ cpu.CacheLinePad
}

func (l *layout) setTable(t *table.Table) {
	l.table, l.strayNames = t, t != nil && slices.ContainsFunc(t.Columns, func(name string) bool { return !utf8.ValidString(name) })
}

func (l *layout) origin() Origin {
	return Origin{Format: l.format, Table: l.table, Separator: l.separator, Rereadable: l.rereadable}
}

func (l *layout) isBlank(text string) bool {
	if l.table != nil {
		return l.table.IsEmptyRow(text)
	}
	return trimSpace(text) == ""
}

func (l *layout) tooLarge() error {
	size := fmt.Sprintf("%d bytes", l.maxEventSize)
	if l.maxEventSize%(1<<20) == 0 {
		size = fmt.Sprintf("%dMiB", l.maxEventSize>>20)
	}
	if l.format.isJSON() && l.unroll == "" {
		return diag.Errorf("%w (%s); raise that, or use {Unroll} if it wraps an array of events", errTooLarge, size)
	}
	return fmt.Errorf("%w (%s)", errTooLarge, size)
}
