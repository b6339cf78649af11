package termtext

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Flat is Safe with a space for each tab, so that the text has a known width.
func Flat(text string) string { return strings.ReplaceAll(Safe(text), "\t", " ") }

// Widest returns the most columns that any of the texts takes once it is Flat.
func Widest(texts []string) (columns int) {
	for _, text := range texts {
		columns = max(columns, uniseg.StringWidth(Flat(text)))
	}
	return columns
}

// Padding returns the spaces that fill a number of columns after text.
func Padding(text string, columns int) string {
	return strings.Repeat(" ", max(columns-uniseg.StringWidth(text), 0))
}

// CutEnd shortens text from its end to fit a number of columns.
func CutEnd(text string, columns int) string {
	for runes := []rune(text); len(runes) > 0 && uniseg.StringWidth(text) > columns; {
		runes = runes[:min(len(runes)-1, 4*max(columns, 0))]
		text = string(runes) + "…"
	}
	return text
}

// CutStart shortens text from its start to fit a number of columns.
func CutStart(text string, columns int) string {
	for runes := []rune(text); len(runes) > 0 && uniseg.StringWidth(text) > columns; {
		runes = runes[max(1, len(runes)-4*max(columns, 0)):]
		text = "…" + string(runes)
	}
	return text
}
