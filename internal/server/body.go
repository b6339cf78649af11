package server

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/restamp/restamp/internal/input"
)

const (
	// A client gets no more room than this for merely announcing a length.
	largestFirstRead = 512 << 10
	unknownFirstRead = 16 << 10
	// zstdWindow is the most that HTTP lets a zstd body ask for (RFC 9659).
	zstdWindow = 8 << 20
)

// body is the whole text of a request, unpacked.
type body struct {
	name    string // its extension gives the format, as a file's does
	text    []byte
	options input.Options
}

func (b *body) sources() []input.Source {
	return []input.Source{input.FromReader(b.name, bytes.NewReader(b.text))}
}

// extensions holds the media types that say more than the text does. Under a JSON type a
// line that is not JSON fails, where as _raw it would slip past a script that deletes a field.
var extensions = map[string]string{
	"application/json":          ".json",
	"application/x-ndjson":      ".ndjson",
	"application/ndjson":        ".ndjson",
	"application/jsonl":         ".ndjson",
	"application/jsonlines":     ".ndjson",
	"application/x-jsonlines":   ".ndjson",
	"text/csv":                  ".csv",
	"text/tab-separated-values": ".tsv",
}

// describe takes from a Content-Type what the server's own options leave open.
func (b *body) describe(contentType string) *refusal {
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // without one, the text decides
	if strings.HasSuffix(mediaType, "+json") {
		mediaType = "application/json"
	}
	b.name = "request" + extensions[mediaType]
	if strings.HasPrefix(mediaType, "multipart/") {
		return refuse(http.StatusUnsupportedMediaType, "send the events as the body, not as a form: curl --data-binary @FILE")
	}
	if charset := parameters["charset"]; charset != "" && b.options.Encoding == "" && strings.HasPrefix(mediaType, "text/") {
		if b.options.Encoding = charset; b.options.Validate() != nil {
			return refuse(http.StatusUnsupportedMediaType, "the charset of the Content-Type is unknown")
		}
	}
	return nil
}

// receive reads the request's body.
func (x *exchange) receive(r *http.Request) *refusal {
	x.body.options = x.Input
	if refused := x.body.describe(r.Header.Get("Content-Type")); refused != nil {
		return refused
	}
	coding := strings.TrimPrefix(strings.ToLower(strings.Join(r.Header.Values("Content-Encoding"), ",")), "x-")
	if coding != "" && coding != "identity" && coding != "gzip" && coding != "zstd" {
		return refuse(http.StatusUnsupportedMediaType, "the Content-Encoding may be gzip or zstd")
	}
	if r.ContentLength > int64(x.MaxBody) {
		return x.explainRead(errOverLimit)
	}
	// The extra byte is room in which to find the end.
	sent, first := buffer{account: &x.account, limit: x.MaxBody + 1}, unknownFirstRead
	if r.ContentLength >= 0 {
		sent.limit, first = int(r.ContentLength)+1, largestFirstRead
	}
	if err := sent.readAll(r.Body, first); err != nil {
		return x.explainRead(err)
	}
	x.body.text, x.coding = sent.bytes, cmp.Or(compressionOf(sent.bytes), coding)
	return nil
}

func compressionOf(text []byte) string {
	switch {
	case bytes.HasPrefix(text, []byte("\x1f\x8b")):
		return "gzip"
	case bytes.HasPrefix(text, []byte("\x28\xb5\x2f\xfd")), bytes.HasPrefix(text, []byte("\x50\x2a\x4d\x18")):
		return "zstd"
	}
	return ""
}

// unpack decompresses the body. Package input could, but would not stop at any size.
func (x *exchange) unpack() error {
	var content io.Reader
	var err error
	switch packed := bytes.NewReader(x.body.text); x.coding {
	case "gzip":
		if content, err = gzip.NewReader(packed); err != nil {
			return err
		}
	case "zstd":
		archive, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
		if err != nil {
			return err
		}
		defer archive.Close()
		content = archive
	default:
		return nil
	}
	// The archive is done with once this returns, and so counts against the budget only until then.
	packedShare := x.account
	defer packedShare.close()
	x.account.held = 0
	unpacked := buffer{account: &x.account, limit: x.MaxBody + 1}
	if err := unpacked.readAll(content, max(4*len(x.body.text), unknownFirstRead)); err != nil {
		return err
	}
	if x.body.text = unpacked.bytes; compressionOf(unpacked.bytes) != "" {
		return errors.New("it is compressed twice")
	}
	return nil
}

func (x *exchange) explainRead(err error) *refusal {
	switch {
	case errors.Is(err, errOverLimit):
		return refuse(http.StatusRequestEntityTooLarge, "the body is larger than --max-body (%d bytes), as sent or unpacked; send it in parts", x.MaxBody)
	case errors.Is(err, errOverBudget):
		return errBusy
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refuse(http.StatusRequestTimeout, "the request did not arrive within --read-timeout (%v)", x.ReadTimeout)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return refuse(http.StatusBadRequest, "the body is cut short")
	}
	return refuse(http.StatusBadRequest, "cannot read the body: %v", err)
}

// divide checks that the body can be divided into events to its end.
// If it cannot, line is where the last event that it found begins.
func (b *body) divide() (line int, err error) {
	r, err := input.NewReader(b.sources()[0], b.options)
	if err != nil {
		return 1, err
	}
	defer r.Close()
	if r.Format() != input.JSON {
		return 0, nil // lines and rows can only fail one by one
	}
	for line = 1; ; {
		chunk, err := r.Next()
		if errors.Is(err, io.EOF) {
			return 0, nil
		} else if err != nil {
			return line, err
		}
		for record := chunk.Next(); record != nil; record = chunk.Next() {
			line = record.Source.Line
		}
		chunk.Release()
	}
}
