package inspect

import (
	"fmt"
	"strings"

	"github.com/restamp/restamp/internal/diag/termtext"
)

func shellCommand(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = shellQuote(arg)
	}
	return strings.Join(words, " ")
}

// shellQuote makes text one word for a shell, and safe to show on a terminal.
func shellQuote(text string) string {
	switch {
	case isMadeOf(text, "_-+./:@,"):
		return text
	case termtext.Safe(text) == text && !strings.Contains(text, "\t"):
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	quoted := []byte("$'")
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' || c == '!' {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + "'"
}

// isMadeOf reports whether text is not empty and has only ASCII letters, digits and the given marks.
func isMadeOf(text, marks string) bool {
	const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return text != "" && strings.Trim(text, alphanumerics+marks) == ""
}
