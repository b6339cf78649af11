package inspect

import (
	"path/filepath"
	"slices"
	"strings"
)

// glob returns a pattern, as --tz takes one, that matches the batch's files.
func (b *batch) glob(names []string) string {
	var paths [][]string
	for _, i := range b.inputs {
		paths = append(paths, strings.Split(filepath.ToSlash(names[i]), "/"))
	}
	// A glob may match only the end of a path, so it need go no higher than the shortest.
	steps := make([]string, len(slices.MinFunc(paths, func(a, b []string) int { return len(a) - len(b) })))
	for depth := range steps {
		var variants []string
		for _, p := range paths {
			variants = append(variants, p[len(p)-len(steps)+depth])
		}
		steps[depth] = globOf(variants)
	}
	for len(steps) > 1 && steps[0] == "*" {
		steps = steps[1:]
	}
	return strings.Join(steps, "/")
}

var globMarks = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, `\`, `\\`)

// globOf keeps the start and the end that some names share.
func globOf(names []string) string {
	first := []rune(names[0])
	head, tail, same := len(first), len(first), true
	for _, name := range names {
		same = same && name == names[0]
		for !strings.HasPrefix(name, string(first[:head])) {
			head--
		}
	}
	if same {
		return globMarks.Replace(names[0])
	}
	start := strings.TrimRight(string(first[:head]), "0123456789")
	for _, name := range names {
		for !strings.HasSuffix(name[len(start):], string(first[len(first)-tail:])) {
			tail--
		}
	}
	return globMarks.Replace(start) + "*" + globMarks.Replace(strings.TrimLeft(string(first[len(first)-tail:]), "0123456789"))
}
