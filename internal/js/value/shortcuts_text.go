package value

import (
	"math"
	"strings"

	"github.com/dop251/goja"
)

type textShortcuts struct{ *Heap }

func (s textShortcuts) all() map[string]shortcut {
	withPattern := s.patterns.withPattern
	return map[string]shortcut{
		"toLowerCase": s.convert(strings.ToLower),
		"toUpperCase": s.convert(strings.ToUpper),
		"trim":        s.convert(strings.TrimSpace),
		"startsWith":  s.test(strings.HasPrefix),
		"endsWith":    s.test(strings.HasSuffix),
		"includes":    s.test(strings.Contains),
		"indexOf":     s.search(strings.Index),
		"lastIndexOf": s.search(strings.LastIndex),
		"slice":       s.slice,
		"substring":   s.substring,
		"charCodeAt":  s.charCodeAt,
		"charAt":      s.charAt,
		"padStart":    s.padStart,
		"split":       withPattern((*pattern).split, false, s.split),
		"replace":     withPattern((*pattern).replace, true, s.replace(1)),
		"replaceAll":  withPattern((*pattern).replaceAll, true, s.replace(-1)),
		"match":       withPattern((*pattern).match, true, nil),
		"search":      withPattern((*pattern).search, false, nil),
	}
}

func (s textShortcuts) convert(convert func(string) string) shortcut {
	return func(this goja.Value, _ Args) goja.Value {
		if text, ok := s.ASCII(this); ok {
			return s.Substring(convert(text))
		}
		return nil
	}
}

// textAndPart reports false unless the receiver and its one argument are ASCII.
func (s textShortcuts) textAndPart(this goja.Value, args Args) (text, part string, ok bool) {
	text, ok = s.ASCII(this)
	part, partOK := s.ASCII(args.At(0))
	return text, part, ok && partOK && len(args) == 1
}

func (s textShortcuts) test(test func(text, part string) bool) shortcut {
	return func(this goja.Value, args Args) goja.Value {
		if text, part, ok := s.textAndPart(this, args); ok {
			return s.VM.ToValue(test(text, part))
		}
		return nil
	}
}

func (s textShortcuts) search(index func(text, part string) int) shortcut {
	return func(this goja.Value, args Args) goja.Value {
		if text, part, ok := s.textAndPart(this, args); ok {
			return s.Int(int64(index(text, part)))
		}
		return nil
	}
}

// integerArgument reports false unless the argument is an integer or absent.
func (t *Texts) integerArgument(args Args, i int, absent int64) (int64, bool) {
	if i >= len(args) {
		return absent, true
	}
	return t.integers.unbox(args[i])
}

// sliceBounds reads the arguments of slice, for a string or an array of this length.
func (t *Texts) sliceBounds(args Args, length int) (start, end int, ok bool) {
	within := func(i int64) int {
		if i < 0 {
			i += int64(length)
		}
		return int(min(max(i, 0), int64(length)))
	}
	from, fromOK := t.integerArgument(args, 0, 0)
	to, toOK := t.integerArgument(args, 1, int64(length))
	return within(from), max(within(from), within(to)), fromOK && toOK
}

func (s textShortcuts) slice(this goja.Value, args Args) goja.Value {
	if text, ok := s.ASCII(this); ok {
		if start, end, ok := s.sliceBounds(args, len(text)); ok {
			return s.Substring(text[start:end])
		}
	}
	return nil
}

// substring is slice where the bounds are in order and not negative.
func (s textShortcuts) substring(this goja.Value, args Args) goja.Value {
	start, _ := s.integerArgument(args, 0, 0)
	if end, _ := s.integerArgument(args, 1, math.MaxInt64); start < 0 || end < start {
		return nil
	}
	return s.slice(this, args)
}

func (s textShortcuts) charCodeAt(this goja.Value, args Args) goja.Value {
	text, _ := s.ASCII(this)
	if i, ok := s.integerArgument(args, 0, 0); ok && uint64(i) < uint64(len(text)) {
		return s.Int(int64(text[i]))
	}
	return nil
}

func (s textShortcuts) charAt(this goja.Value, args Args) goja.Value {
	text, _ := s.ASCII(this)
	if i, ok := s.integerArgument(args, 0, 0); ok && uint64(i) < uint64(len(text)) {
		return s.Substring(text[i : i+1])
	}
	return nil
}

func (s textShortcuts) padStart(this goja.Value, args Args) goja.Value {
	text, textOK := s.ASCII(this)
	length, lengthOK := s.integerArgument(args, 0, 0)
	if filler, _ := s.ASCII(args.At(1)); textOK && lengthOK && len(filler) == 1 && length <= longestCopied {
		padded := s.newJoiner()
		for range int(length) - len(text) {
			padded.addASCII(filler)
		}
		padded.addASCII(text)
		return padded.finish()
	}
	return nil
}

func (t *Texts) splitLimit(args Args) (int64, bool) {
	limit, ok := t.integerArgument(args, 1, math.MaxUint32)
	return int64(uint32(limit)), ok
}

func (s textShortcuts) split(this goja.Value, args Args) goja.Value {
	text, separator, ok := s.textAndPart(this, args[:min(len(args), 1)])
	limit, limitOK := s.splitLimit(args)
	if !ok || !limitOK {
		return nil
	}
	list := s.newArray(s.arrayPrototype)
	for part := range strings.SplitSeq(text, separator) {
		if int64(len(list.values)) == limit {
			break
		}
		s.CheckItems(float64(len(list.values) + 1))
		list.values = append(list.values, s.Substring(part))
	}
	return list.finish()
}

// replace takes a replacement with no references in it. A count of -1 replaces all.
func (s textShortcuts) replace(count int) shortcut {
	return func(this goja.Value, args Args) goja.Value {
		text, old, ok := s.textAndPart(this, args[:min(len(args), 1)])
		replacement, replacementOK := s.ASCII(args.At(1))
		if !ok || !replacementOK || strings.Contains(replacement, "$") || (len(text)+1)*(len(replacement)+1) > s.Limits.Text {
			return nil
		}
		return s.Substring(strings.Replace(text, old, replacement, count))
	}
}
