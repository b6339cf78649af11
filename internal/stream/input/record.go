package input

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/series"
	"github.com/restamp/restamp/internal/stream/table"
)

var (
	errTooLarge   = diag.Errorf("the event is larger than {MaxEventSize}")
	errStrayCells = diag.Errorf("the row has bytes that are not UTF-8, which JSON cannot hold; name the file's {Encoding}, such as windows-1252")
	errStrayNames = diag.Errorf("the header has bytes that are not UTF-8, which JSON cannot hold; name the file's {Encoding}, such as windows-1252")
)

// Record is the text of one event, and where it came from.
type Record struct {
	Source event.Source
	Text   string // points into the chunk; clone it to keep it
	Series *series.Part

	layout  *layout
	row     *table.Row
	settled string // what a reject stored of its series
	err     error  // known before parsing
	plain   bool   // known to be UTF-8 without NULs
}

// Parse makes ev the record's event. Its errors never quote the text.
func (r *Record) Parse(ev *event.Object) error {
	ev.Reset()
	switch format := r.layout.format; {
	case r.err != nil:
		return r.err
	case format.isTable():
		return r.parseRow(ev)
	case format == CRI:
		return parseCRI(r.Text, ev)
	case !r.isJSON():
		if !r.plain && format == Mixed && strings.Contains(strings.TrimRight(r.Text, "\x00"), "\x00") {
			return errNUL
		}
		ev.Add(RawField, event.Text(r.Text))
		return nil
	}
	// Files joined by cat have byte-order marks in the middle.
	if err := ev.Parse(strings.TrimPrefix(r.Text, byteOrderMark)); err != nil {
		return r.explain(err)
	}
	return nil
}

func (r *Record) parseRow(ev *event.Object) error {
	switch l := r.layout; {
	case l.anyBytes:
	case l.strayNames:
		return errStrayNames
	case !r.plain && !utf8.ValidString(r.Text):
		return errStrayCells
	}
	return r.layout.table.Parse(r.Text, r.row, ev)
}

// explain adds the way out, where a wrong format is the likely cause.
func (r *Record) explain(err error) error {
	if r.layout.format == JSON {
		return err
	}
	broken, isBroken := errors.AsType[*event.SyntaxError](err)
	switch text := trimSpace(r.Text); {
	case strings.HasPrefix(text, "```"):
		return fmt.Errorf("%w but a Markdown code fence; remove the line", err)
	case strings.HasPrefix(text, "//"), strings.HasPrefix(text, "/*"), strings.HasPrefix(text, "#"):
		return diag.Errorf("%w but a comment, which JSON does not have; remove it, or use {Format} mixed to read it as text", err)
	case text == "{", text == "[", strings.HasPrefix(text, "[{"):
		return diag.Errorf("%w; use {Format} json for arrays and indented objects, or {Format} mixed to read other lines as text", err)
	case isBroken && strings.HasPrefix(r.Text[min(broken.Offset, len(r.Text)):], "{") && strings.HasSuffix(text, "}"):
		return diag.Errorf("%w; use {Format} json for several objects on one line", err)
	case isBroken && strings.HasSuffix(text, "},"):
		return fmt.Errorf("%w; remove the comma at the end of the line", err)
	case errors.Is(err, event.ErrNotObject):
		return diag.Errorf("%w; use {Format} mixed to read such lines as text", err)
	}
	return err
}

// isJSON reports whether the text is meant as JSON, whether or not it is valid.
func (r *Record) isJSON() bool {
	format := r.layout.format
	return format.isJSON() || format == Mixed && opensLikeObject(strings.TrimPrefix(r.Text, byteOrderMark))
}

// IsJSONLine reports whether the text is one line of NDJSON, whether or not it is valid.
func (r *Record) IsJSONLine() bool { return r.layout.format != JSON && r.isJSON() }

// HasInvalidUTF8 reports whether the record, just parsed into ev, has bytes that are not UTF-8.
func (r *Record) HasInvalidUTF8(ev *event.Object) bool {
	return ev.HasInvalidUTF8() || !r.plain && !r.isJSON() && !utf8.ValidString(r.Text)
}

// Cells returns the cells of a row as Parse read them, and nil for any other record.
func (r *Record) Cells() []string {
	if r.layout.table == nil {
		return nil
	}
	return r.row.Cells
}

// IsBare reports whether the record is a row that is only its Cells, with this separator between them and no quotes.
func (r *Record) IsBare(separator byte) bool {
	t := r.layout.table
	return t != nil && t.Separator == separator && r.row.Bare && r.layout.lineEnd == '\n'
}

// Peers returns a value that is the same for records in which the same text is the same time, or nil for one that stands alone.
func (r *Record) Peers() *series.Part {
	if r.layout.replayed {
		return nil
	}
	return r.Series
}

// Origin returns how the record's source is read.
func (r *Record) Origin() Origin { return r.layout.origin() }
