package table

import "strings"

// AppendCell appends the text of a cell, in quotes if it needs them.
func (d Dialect) AppendCell(dst []byte, text string) []byte {
	if !d.needsQuotes(text) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for quote := strings.IndexByte(text, '"'); quote >= 0; quote = strings.IndexByte(text, '"') {
		dst, text = append(append(dst, text[:quote+1]...), '"'), text[quote+1:]
	}
	return append(append(dst, text...), '"')
}

func (d Dialect) needsQuotes(text string) bool {
	if text != "" && text[0] < ' ' && text[0] != '\t' { // a reader passes over some control characters at the start of a line
		return true
	}
	i := 0
	for ; i < len(text) && len(text) >= 8; i += 8 { // passes over the words that have none of these
		if w := wordAt(text, i); equal(w, d.Separator)|equal(w, '"')|equal(w, '\n')|equal(w, '\r') != 0 {
			break
		}
	}
	for ; i < len(text); i++ {
		if c := text[i]; c == d.Separator || c <= '"' && (c == '\n' || c == '\r' || c == '"' && (i == 0 || !d.hasPlainQuotes())) {
			return true
		}
	}
	return false
}
