//go:build unix

package main

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for the program.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_MAIN") != "" {
		main()
		return
	}
	m.Run()
}

func TestExampleConfiguration(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	check(free.Close())
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // only so that a hang fails
	defer cancel()
	var events, log bytes.Buffer
	program := exec.CommandContext(ctx, os.Args[0], "run", "normalize.yaml")
	program.Dir, program.Stdout, program.Stderr = "../..", &events, &log
	program.Env = append(os.Environ(), "RUN_MAIN=1", "LISTEN="+free.Addr().String())
	check(program.Start())

	post := func(body string) int {
		for ; ; time.Sleep(10 * time.Millisecond) { // until it listens
			check(ctx.Err())
			if response, err := http.Post("http://"+free.Addr().String()+"/ingest", "application/json", strings.NewReader(body)); err == nil {
				check(response.Body.Close())
				return response.StatusCode
			}
		}
	}
	first := post(`{"event_id": "A", "timestamp": "2025-10-20T18:23:45Z"}`)
	broken := post(`{"password": "hunter2`)
	second := post(`{"event_id": "B", "timestamp": 1729450425}`)
	check(program.Process.Signal(syscall.SIGTERM))
	check(program.Wait())

	if first != http.StatusOK || broken < http.StatusBadRequest || second != http.StatusOK {
		t.Errorf("the replies were %d, %d and %d", first, broken, second)
	}
	lines := strings.Split(events.String(), "\n")
	if len(lines) != 3 ||
		!strings.HasSuffix(lines[0], `"normalized_timestamp":"2025-10-20T18:23:45.000Z"}`) ||
		!strings.HasSuffix(lines[1], `"normalized_timestamp":"2024-10-20T18:53:45.000Z"}`) {
		t.Errorf("the output is %q", lines)
	}
	if !strings.Contains(log.String(), "A message failed") || strings.Contains(log.String(), "hunter2") {
		t.Errorf("the log is %s", &log)
	}
}
