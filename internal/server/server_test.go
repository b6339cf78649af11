package server_test

import (
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/restamp/restamp/internal/output"
	"github.com/restamp/restamp/internal/server"
	"github.com/restamp/restamp/pipeline"
)

func TestAPanicLosesTheStateButHoldsUpNobody(t *testing.T) {
	var broken atomic.Bool
	p, err := pipeline.Compile("p.yaml", `[convert_timestamp: {source_key: t, target_format: unix}, script: {lang: js, source: "C.state.seen = true"}]`,
		pipeline.Options{Now: func() time.Time {
			if broken.Swap(false) {
				panic("bug")
			}
			return time.Now()
		}})
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	destination, err := output.Open(output.Options{}, io.Discard, nil)
	check(t, err)
	ended := make(chan error)
	go func() {
		ended <- server.Serve(t.Context(), listener, server.Config{Pipeline: p, Destination: destination, ErrorLog: log.Default()})
	}()

	broken.Store(true)
	response, err := http.Post("http://"+listener.Addr().String()+"/ingest", "application/json", strings.NewReader("{}"))
	check(t, err)
	check(t, response.Body.Close())
	if _, lost := errors.AsType[*server.ScriptError](<-ended); !lost || response.StatusCode != http.StatusUnprocessableEntity {
		t.Errorf("got %s; the server stopped for its state: %v", response.Status, lost)
	}
	if stats, err := p.Stream(t.Context(), io.Discard, strings.NewReader("{}"), pipeline.StreamOptions{}); stats.Written != 1 {
		t.Errorf("the next caller got %+v, %v", stats, err)
	}
}
