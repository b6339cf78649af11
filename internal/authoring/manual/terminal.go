package manual

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/js/builtins"
)

// Terminal lays out help for a terminal.
type Terminal struct {
	termtext.Painter
	Width int
}

// Index lists every name with its summary.
func (t Terminal) Index() string {
	var text strings.Builder
	nameWidth := 0
	for _, e := range Entries() {
		nameWidth = max(nameWidth, len(e.Name))
	}
	row := func(name, summary string) {
		indent := strings.Repeat(" ", nameWidth+4)
		fmt.Fprintf(&text, "  %s  %s", t.Paint(termtext.Cyan, fmt.Sprintf("%-*s", nameWidth, name)), t.wrap(summary, indent)[len(indent):])
	}
	for _, g := range groups() {
		fmt.Fprintln(&text, t.Paint(termtext.Bold, g.title()))
		for _, e := range g.entries {
			row(e.Name, Summary(e))
		}
		fmt.Fprintln(&text)
	}
	return text.String() + "restamp doc NAME gives details and examples; restamp doc " + TokensTopic + " lists %Y and the like.\n"
}

// Topic explains the entries that [Lookup] finds, or [TokensTopic].
func (t Terminal) Topic(name string) (string, error) {
	if name == TokensTopic {
		return t.tokens()
	}
	entries, err := Lookup(name)
	var parts []string
	for _, e := range entries {
		parts = append(parts, t.entry(e))
	}
	return strings.Join(parts, "\n"), err
}

func (t Terminal) entry(e builtins.Entry) string {
	const indent = "    "
	text := signature(t.Paint(termtext.Bold, e.Name), e) + "\n\n" + t.wrap(plain(e.Doc), indent)
	for _, a := range aliases() {
		if name, _, _ := strings.Cut(a.name, "<"); regexp.MustCompile(`\b` + name + `\b`).MatchString(e.Type) {
			text += "\n" + t.wrap(a.name+": "+plain(a.doc), indent)
		}
	}
	for i, line := range exampleLines(e) {
		if i%2 == 0 {
			text += "\n" + indent + t.Paint(termtext.Cyan, line) + "\n"
		} else {
			text += indent + line + "\n"
		}
	}
	return text
}

func (t Terminal) tokens() (string, error) {
	rows, err := tokenRows()
	text := t.wrap(plain(tokensIntroduction), "") + "\n"
	for _, row := range rows {
		text += fmt.Sprintf("  %s  %-24s  %s\n", t.Paint(termtext.Cyan, fmt.Sprintf("%-3s", row[0])), row[2], row[1])
	}
	return text, err
}

func (t Terminal) wrap(text, indent string) string {
	const narrowest, widest = 20, 100
	wrapped := wordwrap.WrapString(text, uint(max(min(t.Width, widest)-len(indent), narrowest)))
	return indent + strings.ReplaceAll(wrapped, "\n", "\n"+indent) + "\n"
}
