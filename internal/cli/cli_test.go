package cli_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/restamp/restamp/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the expected files in testdata/cli")

// TestMain puts this test binary on the PATH as restamp, so that tests run real processes.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"restamp": func() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// TestCases runs testdata/cli/*.txtar. $REPO is the root of the project.
func TestCases(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(repo, "testdata", "cli"),
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": status},
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Setenv("TZ", "America/Chicago") // so that nothing passes only because the host is in UTC
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

// status is `status N COMMAND...`: exec, for a command that must exit with N.
func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N COMMAND...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
