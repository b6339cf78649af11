package jsruntime

import "strings"

// Stuck reports whether the script could not be interrupted and its runtime was given up on.
// That runtime uses a core until its built-in returns, which may be never.
func (e *Error) Stuck() bool {
	return e.Err != nil && strings.HasSuffix(e.Message, "inside a built-in that cannot be interrupted")
}
