package input

import (
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/cpu"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/stream/table"
)

// sampleTable reads enough rows to judge by, or those that a slow pipe has so far.
func (w *window) sampleTable(given table.Given) table.Guess {
	for deadline := time.Now().Add(patience); ; {
		w.head(sampleSize)
		text, final := w.sample()
		guess := table.Sniff(text, given, w.atEOF() && len(text) == len(w.buf))
		switch {
		case final, guess.Sure:
			return guess
		case !guess.Usable: // no event can come out yet
			w.fill()
			deadline = time.Now().Add(patience)
		case !w.fillWithin(time.Until(deadline)):
			return guess
		}
	}
}

// passTo passes over what comes before the header's line.
func (r *Reader) passTo(line int) error {
	for passed := false; r.line < line || r.head(1) == ""; {
		n, _ := lineFramer{r.layout.lineEnd}.scan(r.text(), true)
		switch {
		case n > 0:
			passed = true
			r.pass(n)
		case r.err == nil:
			r.fill()
		case passed && r.atEOF():
			return diag.Errorf("it ends before line %d, which {Header} names", line)
		default:
			return nil
		}
	}
	return nil
}

// readHeader finds the table's separator and columns, and passes over what is above its first row.
func (r *Reader) readHeader(o Options) error {
	given := table.Given{Separator: o.separator(), Tabs: r.layout.format == TSV, LineEnd: r.layout.lineEnd}
	if o.Header == NoHeader {
		given.First = table.Data
	} else if o.Header > 0 {
		given.First = table.Names
		if err := r.passTo(o.Header); err != nil {
			return err
		}
	}
	found := r.sampleTable(given)
	r.pass(found.Title)
	if found.HasTitle && found.Unnamed > 0 {
		r.notify("%s:%d is read as the first row; the title above it is passed over", r.layout.name, r.line)
	} else if found.HasTitle {
		r.notify("%s:%d is read as the header; the title above it is passed over", r.layout.name, r.line)
	}
	rows := &rowFramer{Framer: table.Framer{Dialect: found.Dialect, LineEnd: r.layout.lineEnd, Limit: r.layout.maxEventSize}}
	r.framer = rows
	if found.Unnamed > 0 {
		firstRow, _, _ := cutLine(r.text())
		r.layout.table = table.Numbered(found.Dialect, firstRow, found.Unnamed)
		rows.Dialect = r.layout.table.Dialect
		return nil
	}
	for end := 0; ; {
		n, v := rows.scan(r.text()[end:], r.atEOF())
		end += n
		switch {
		case v == record && end > 0 && found.IsEmptyRow(r.text()[:end]):
			r.pass(end)
			end = 0
		case v == record:
			defer r.pass(end)
			return r.nameColumns(rows, strings.Clone(trimLineEnd(r.text()[:end])))
		case end > max(r.layout.maxEventSize, sampleSize):
			return diag.Errorf("the header is longer than {MaxEventSize} allows")
		case r.err != nil:
			return r.err
		default:
			r.fill()
		}
	}
}

func (r *Reader) nameColumns(rows *rowFramer, header string) error {
	t, renamed, err := table.FromHeader(rows.Dialect, header)
	if err != nil {
		return err
	}
	r.layout.setTable(t)
	rows.Dialect = t.Dialect
	if r.layout.anyBytes && !utf8.ValidString(header) {
		r.notices = append(r.notices, NotUTF8(r.layout.name, r.line))
	}
	if renamed {
		r.notify("%s:%d: the header repeats a name; its later columns end in _2, _3 and so on", r.layout.name, r.line)
	}
	return nil
}

// rowFramer makes a record of each row.
type rowFramer struct {
	_ cpu.CacheLinePad // keeps it apart from the table, which the workers read
	table.Framer
	_ cpu.CacheLinePad
}

func (f *rowFramer) scan(text string, atEOF bool) (int, verdict) {
	n, whole := f.Scan(text, atEOF)
	if whole {
		return n, record
	}
	return n, unfinished
}
