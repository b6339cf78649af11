package cli

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"

	"github.com/restamp/restamp/internal/termtext"
)

// logger writes scripts' console output as it is, and each of restamp's notices once.
func (a *app) logger() *slog.Logger {
	return slog.New(&logHandler{app: a, terminal: termtext.IsTerminal(a.stderr), said: map[string]bool{}})
}

type logHandler struct {
	app      *app
	terminal bool

	mu   sync.Mutex
	said map[string]bool
}

func (h *logHandler) Handle(_ context.Context, record slog.Record) error {
	console := false
	for attribute := range record.Attrs {
		console = console || attribute.Key == "console"
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case console && h.terminal:
		for line := range strings.SplitSeq(record.Message, "\n") {
			fmt.Fprintln(h.app.stderr, termtext.Safe(line))
		}
	case console:
		fmt.Fprintln(h.app.stderr, record.Message)
	case !h.said[record.Message]:
		h.said[record.Message] = true
		h.app.say("note: %s", record.Message)
	}
	return nil
}

func (*logHandler) Enabled(context.Context, slog.Level) bool { return true }
func (h *logHandler) WithAttrs([]slog.Attr) slog.Handler     { return h }
func (h *logHandler) WithGroup(string) slog.Handler          { return h }
