package main

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"testing"

	"github.com/restamp/restamp/internal/cli"
)

// commandLine writes events for a job, and returns the arguments that run it on them.
func commandLine(tb testing.TB, j job, size, count int) []string {
	tb.Helper()
	input := filepath.Join(tb.TempDir(), "events.ndjson")
	scripts, _ := filepath.Glob(filepath.Join("jobs", j.name+".*"))
	if err := writeEvents(input, keysFor(j.keys, size), size, count); err != nil {
		tb.Fatal(err)
	}
	return slices.Concat([]string{"run"}, scripts, []string{input})
}

func TestEveryJobChangesItsEvents(t *testing.T) {
	for _, j := range slices.Concat(timeJobs, scriptJobs) {
		for _, size := range []int{smallEvent, largeEvent} {
			args := commandLine(t, j, size, 20)
			var changed, untouched, stderr bytes.Buffer
			status := cli.Main(args, nil, &changed, &stderr) + cli.Main([]string{"run", "-e", "", args[len(args)-1]}, nil, &untouched, &stderr)
			if status != 0 || changed.Len() == 0 || bytes.Equal(changed.Bytes(), untouched.Bytes()) {
				t.Errorf("%s on %d bytes: status %d, %d bytes of output\n%s", j.name, size, status, changed.Len(), &stderr)
			}
		}
	}
}

// BenchmarkJobs runs the jobs in this process, for profiling. `make pgo` saves its profile for the compiler.
func BenchmarkJobs(b *testing.B) {
	for _, j := range slices.Concat(timeJobs, scriptJobs) {
		b.Run(j.name, func(b *testing.B) {
			args, repeats := commandLine(b, j, typicalEvent, 50_000), 1
			if slices.ContainsFunc(timeJobs, func(t job) bool { return t.name == j.name }) {
				repeats = 4 // there are fewer of these, and they are what restamp is for
			}
			for b.Loop() {
				for range repeats {
					if status := cli.Main(args, nil, io.Discard, io.Discard); status != 0 {
						b.Fatalf("status %d", status)
					}
				}
			}
		})
	}
}
