package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/restamp/restamp/internal/server"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/stream/output"
)

// tokenVariable holds the token. It is not a flag, which every user of the machine could see.
const tokenVariable = "RESTAMP_TOKEN"

type serveFlags struct {
	fileFlags
	listen      string
	noAuth      bool
	maxBody     byteSize
	maxRequests int
	readTimeout time.Duration
}

func (f *serveFlags) register(cmd *cobra.Command) {
	f.maxBody = server.DefaultMaxBody
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "the `HOST:PORT` to listen on; one that other machines can reach needs "+tokenVariable)
	flags.BoolVar(&f.noAuth, "no-auth", false, "take events from anyone who can reach the address")
	flags.Var(&f.maxBody, "max-body", "the largest body to accept, as sent and unpacked")
	flags.IntVar(&f.maxRequests, "max-requests", server.DefaultMaxRequests, "answer 503 while `N` requests are in flight")
	flags.DurationVar(&f.readTimeout, "read-timeout", server.DefaultReadTimeout, "the most `TIME` that a client may take to send a request, or to take the reply")
	flags.BoolVar(&f.Sync, "sync", false, "answer only once the events are on the disk, so that they outlast a power cut")
	f.fileFlags.register(cmd)
	cmd.Flag("output").Usage = "add the events of /ingest to this `FILE`; {field} is filled from each event"
	cmd.Flag("append").Hidden, cmd.Flag("overwrite").Hidden = true, true
}

// config checks the flags, and returns all that they settle without opening anything.
func (f *serveFlags) config() (c server.Config, address *net.TCPAddr, err error) {
	token := strings.TrimSpace(os.Getenv(tokenVariable))
	switch {
	case f.Overwrite:
		return c, nil, errors.New("serve always adds to its output, so it does not take --overwrite")
	case f.Sync && !f.WritesFile():
		return c, nil, errors.New("--sync needs a file: give -o")
	case f.maxRequests < 1 || f.readTimeout <= 0:
		return c, nil, errors.New("--max-requests and --read-timeout must be above zero")
	case f.noAuth && token != "":
		return c, nil, fmt.Errorf("--no-auth and %s contradict each other", tokenVariable)
	}
	if address, err = net.ResolveTCPAddr("tcp", f.listen); err != nil {
		return c, nil, fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	if !address.IP.IsLoopback() && token == "" && !f.noAuth {
		return c, nil, fmt.Errorf("other machines can reach %s: set %s to a secret that clients send as a bearer token, or give --no-auth", f.listen, tokenVariable)
	}
	f.Append = true
	run, target := f.fileFlags.config(), f.target()
	results := output.Options{Format: target.Format, Field: target.Field, NoFormulaGuard: target.NoFormulaGuard}
	if results.Format != output.Auto {
		results.Columns = target.Columns
	}
	return server.Config{
		Workers: run.Workers, Input: run.Input, OnError: run.OnError, Results: results,
		Token: token, Open: f.noAuth,
		MaxBody: int(f.maxBody), MaxRequests: f.maxRequests, ReadTimeout: f.readTimeout,
	}, address, cmp.Or(run.Validate(), target.Validate(nil))
}

func (a *app) serveCommand() *cobra.Command {
	var program programFlags
	var serve serveFlags
	cmd := &cobra.Command{
		Use:   "serve {SCRIPT | PIPELINE | -e CODE}",
		Short: "Run a script or a pipeline on events that arrive over HTTP",
		Long: `Run a script or a pipeline on events that arrive over HTTP.

  POST /ingest     write the results to the output, and answer once they are written
  POST /transform  return the results
  GET  /healthz    answer 200 while the server is up
  GET  /metrics    counts for Prometheus

A body holds what a file may hold, gzip and zstd included. The reply lists failures by line.
On SIGTERM or Ctrl-C the server finishes the requests that it has accepted.`,
		Example: `  restamp serve clean.js
  curl localhost:8080/ingest -d '{"timestamp": 1729450425}'
  RESTAMP_TOKEN=$(cat token) restamp serve clean.js --listen :8080 -o out.ndjson --rejects rejects.ndjson`,
		RunE: func(cmd *cobra.Command, args []string) error {
			config, address, err := serve.config()
			if err != nil {
				return err
			}
			config.Engine, args, err = a.compile(&program, args, serve.maxEventSize)
			if err != nil {
				return err
			}
			if len(args) > 0 {
				return fmt.Errorf("serve takes its events over HTTP; to read %s, use restamp run", args[0])
			}
			err = a.serve(cmd.Context(), address, config, &serve.fileFlags)
			if err != nil {
				return exitWith(statusOf(err), err)
			}
			return nil
		},
	}
	program.register(cmd, serve.register)
	return cmd
}

func (a *app) serve(ctx context.Context, address *net.TCPAddr, c server.Config, f *fileFlags) error {
	ctx, restoreSignals := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer restoreSignals()
	context.AfterFunc(ctx, restoreSignals) // a second signal does not wait
	signal.Ignore(syscall.SIGPIPE)         // so that clients hear of a closed pipe

	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	defer listener.Close() //nolint:errcheck // Serve has closed it, unless it was never used
	// Without --rejects nothing is stored: the reply tells the client, which still has the event.
	c.Target, err = stream.OpenTarget(f.target(), &fuse{w: a.stdout}, nil)
	if err != nil {
		return err
	}
	messages := &serveLog{app: a}
	c.OnFailure, c.OnNotice, c.ErrorLog = messages.failure, messages.notice, log.New(messages, "", 0)

	defer relaxCollector(c.Workers)()
	a.say("listening on http://%s", listener.Addr())
	err = server.Serve(ctx, listener, c)
	if err == nil {
		err = c.Engine.EndStream(context.WithoutCancel(ctx), c.Target, new(stream.Stats), func(f stream.Failure) error {
			messages.failure(f)
			return nil
		})
	}
	return c.Target.End(stream.Stats{}, err)
}

// fuse refuses every write after one has failed. That one may have left half a line, to which
// the next request's first event would be joined.
type fuse struct {
	w   io.Writer
	err error
}

func (f *fuse) Write(p []byte) (n int, err error) {
	if f.err == nil {
		n, f.err = f.w.Write(p)
	}
	return n, f.err
}
