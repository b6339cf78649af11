package js

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/js/syntax"
)

// Causes of a script's failure.
var (
	// ErrTimeout means that a script outlasted Options.Timeout. It is also a [context.DeadlineExceeded].
	ErrTimeout = fmt.Errorf("the script timed out: %w", context.DeadlineExceeded)
	// ErrMemory means that a script took the heap past Options.MaxMemory.
	ErrMemory = errors.New("the script ran out of memory")
)

const stateIsLost = "C.state is lost or too large"

// longestMessage, in characters, keeps a thrown value from flooding a log.
const longestMessage = 500

// position takes a column in bytes, as goja counts them.
func (s Script) position(line, byteColumn int) diag.Position {
	p := diag.PositionIn(s.Name, s.Source, line, 0).AtByte(byteColumn - 1)
	if s.Locate != nil {
		return s.Locate(p)
	}
	return p
}

func (p *Program) compileError(mistake *syntax.Error) *diag.Error {
	e := &diag.Error{Position: p.script.position(mistake.Line, mistake.Column), Message: mistake.Message}
	switch words := strings.Fields(e.Source); {
	case strings.Contains(e.Source, "await ") && !strings.Contains(e.Message, "await"):
		e.Hint = "async and await are not supported"
	case len(words) > 0 && (words[0] == "import" || words[0] == "export"):
		e.Hint = "a script is the body of a function; package pipeline and the command line bundle its imports"
	}
	return e
}

// errorAt returns an error at the innermost frame of the stack that is in the script.
func (p *Program) errorAt(stack []goja.StackFrame, message string) *diag.Error {
	for _, frame := range stack {
		if at := frame.Position(); at.Line > 1 && at.Filename == p.script.Name {
			return &diag.Error{Position: p.script.position(p.tree.Place(at)), Message: message}
		}
	}
	return &diag.Error{Position: diag.Position{File: p.script.Name}, Message: message}
}

// stopped explains an event that the watchdog stopped, and that then failed with err.
func (w *Worker) stopped(err, cause error) error {
	e, ok := errors.AsType[*diag.Error](err)
	if !ok || !w.program.explainLimit(e, cause) {
		return cause // the context's, or errGiveWay
	}
	// What the event allocated is garbage now. If the heap is still full, the script is keeping it.
	if errors.Is(cause, ErrMemory) && w.watch.retains && memory.staysFull(&w.watch.turn) {
		e.Fatal, e.Hint = stateIsLost, "C.state or a module's variable keeps growing; delete old entries, or raise {MaxMemory}"
	}
	return e
}

func (p *Program) explainLimit(e *diag.Error, cause error) bool {
	switch {
	case errors.Is(cause, ErrTimeout):
		e.Err = limitError{diag.Errorf("the script timed out: it ran past the limit of %v on one event ({Timeout})", p.options.Timeout), cause}
	case errors.Is(cause, ErrMemory):
		e.Err = limitError{diag.Errorf("the script used more than the limit of %d MiB of memory ({MaxMemory})", p.options.MaxMemory>>20), cause}
	default:
		return false
	}
	e.Message, e.Hint = e.Err.Error(), ""
	return true
}

// limitError is ErrTimeout or ErrMemory, in words that give the limit.
type limitError struct {
	error
	kind error
}

func (e limitError) Unwrap() []error { return []error{e.error, e.kind} }

func (w *Worker) thrownError(thrown *goja.Exception) *diag.Error {
	p := w.program
	message := "the script threw a value that cannot be shown"
	var hostError error
	_ = w.env.VM.Try(func() { // the value's own toString may throw
		hostError = thrown.Unwrap()
		if v := thrown.Value(); hostError != nil {
			message = hostError.Error()
		} else if o, ok := v.(*goja.Object); ok && o.ClassName() == "Error" {
			message = o.String()
		} else {
			message = "the script threw " + v.String()
		}
	})
	e := p.errorAt(thrown.Stack(), termtext.Shorten(withoutEventText(message, p.script.Source), longestMessage))
	e.Err, e.Hint = hostError, w.hint(e)
	return e
}

// quotingMessages match goja's messages that quote a value, which is the one group of each.
var quotingMessages = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:Type|Syntax|Range|Reference)Error: (?:` + strings.Join([]string{
		`(?:(?:Value|Receiver) is not (?:an object|callable|a number)|Not a function|Invalid value used [a-z ]+|Property description must be an object|Object prototype may only be an Object or null): (.*)`,
		`(?:Invalid regular expression|Invalid flags supplied to RegExp constructor|object is not a function|Expecting a function in instanceof check, but got|Method \S+ called on incompatible receiver):? (.*)`,
		`(?:Cannot|Could not) convert (.*) to (?:a BigInt|primitive)`,
		`(?:Cannot (?:read|assign to read only|delete|set|create) property|Object has no member) '(.*)'.*`,
		`Cannot (?:set|define) property "(.*)" on a dynamic array`,
		`Invalid (?:typed array )?(?:index|code point|length|array length):? (.+)`,
		`Cannot (?:add|define) property (.*), object is not extensible`,
		`(?:Iterator value |The number )?(.*) (?:is not (?:a function|an object|an entry object|a constructor|iterable)|cannot be converted to a BigInt.*)`,
	}, "|") + `)$`)
})

// withoutEventText hides a quoted value unless the script itself spells it, since errors end up in logs.
func withoutEventText(message, source string) string {
	groups := quotingMessages().FindStringSubmatchIndex(message)
	for i := 2; i < len(groups); i += 2 {
		if groups[i] < 0 {
			continue
		}
		if quoted := message[groups[i]:groups[i+1]]; quoted != "undefined" && quoted != "null" && !strings.Contains(source, quoted) {
			return message[:groups[i]] + "…" + message[groups[i+1]:]
		}
	}
	return message
}
