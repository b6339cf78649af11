package value

import (
	"iter"
	"slices"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/js/private"
)

// withPattern makes a method of strings that chooses by whether its first argument is a
// regular expression. otherwise may be nil. rewinds is set if it leaves a global one's lastIndex at 0.
func (ps *patterns) withPattern(matching func(*pattern, subject, Args) goja.Value, rewinds bool, otherwise shortcut) shortcut {
	return func(this goja.Value, args Args) goja.Value {
		state, ok := private.RegExpOf(args.At(0))
		if !ok && otherwise != nil {
			return otherwise(this, args)
		}
		if !ok || !goja.IsString(this) || !ps.isPlain(args[0], state) || state.Flags().Sticky {
			return nil
		}
		p := ps.patternOf(state)
		if rewinds && p.Global {
			*state.LastIndex() = ps.Int(0)
		}
		return matching(p, ps.subjectOf(this), args)
	}
}

// each yields the captures of one match after another.
func (p *pattern) each(captures []int) iter.Seq[[]int] { return slices.Chunk(captures, 2*p.groups) }

func (p *pattern) search(text subject, _ Args) goja.Value {
	if found := p.find(text, 0, false); len(found) > 0 {
		return p.Int(int64(found[0]))
	}
	return p.Int(-1)
}

func (p *pattern) match(text subject, _ Args) goja.Value {
	captures := p.find(text, 0, p.Global)
	switch {
	case len(captures) == 0:
		return goja.Null()
	case !p.Global:
		return p.matchArray(text, captures)
	}
	list := p.newArray(p.arrayPrototype)
	for found := range p.each(captures) {
		list.values = p.appendGroups(list.values, text, found[:2])
	}
	return list.finish()
}

func (p *pattern) split(text subject, args Args) goja.Value {
	length := text.value.Length()
	limit, ok := p.splitLimit(args)
	if !ok {
		return nil
	}
	if length == 0 && p.matches(text) {
		return p.Array()
	}
	list, taken := p.newArray(p.arrayPrototype), 0
	for found := range p.each(p.find(text, 0, true)) {
		if found[1] > taken && found[0] < length { // an empty match at either end of a part does not split it
			list.values = p.appendGroups(append(list.values, p.slice(text, taken, found[0])), text, found[2:])
			taken = found[1]
		}
	}
	list.values = append(list.values, p.slice(text, taken, length))
	list.values = list.values[:min(int64(len(list.values)), limit)]
	return list.finish()
}

func (p *pattern) replaceAll(text subject, args Args) goja.Value {
	if !p.Global {
		return nil
	}
	return p.replace(text, args)
}

func (p *pattern) replace(text subject, args Args) goja.Value {
	callback := p.callback(args.At(1))
	var template subject
	if callback == nil {
		template = p.subjectOf(args.At(1))
	}
	captures := p.find(text, 0, p.Global)
	if len(captures) == 0 {
		return text.value
	}
	arguments := p.arguments
	p.captures, p.arguments = nil, nil // the callback may use a pattern
	result, copied := p.newJoiner(), 0
	for found := range p.each(captures) {
		result.addPart(text, copied, found[0])
		copied = found[1]
		if callback == nil {
			p.expand(&result, template, text, found)
			continue
		}
		arguments = append(p.appendGroups(arguments[:0], text, found), p.Int(int64(found[0])), text.value)
		if p.names != nil {
			arguments = append(arguments, p.namedGroups(arguments))
		}
		result.add(callback(goja.FunctionCall{This: goja.Undefined(), Arguments: arguments}))
	}
	result.addPart(text, copied, text.value.Length())
	p.captures, p.arguments = captures, arguments
	return result.finish()
}

// expand adds a template for one match.
func (p *pattern) expand(result *joiner, template, text subject, found []int) {
	copied, length := 0, template.value.Length()
	for i := 0; i+1 < length; i++ {
		if template.value.CharAt(i) != '$' {
			continue
		}
		var start, end int
		from, size := text, 2
		switch template.value.CharAt(i + 1) {
		case '$':
			from, start, end = template, i, i+1
		case '&':
			start, end = found[0], found[1]
		case '`':
			end = found[0]
		case '\'':
			start, end = found[1], text.value.Length()
		case '<':
			start, end, size = p.namedReference(template.value, i, found)
		default:
			start, end, size = p.numberedReference(template.value, i, found)
		}
		if size > 0 {
			result.addPart(template, copied, i)
			result.addPart(from, start, end)
			copied = i + size
			i = copied - 1
		}
	}
	result.addPart(template, copied, length)
}

// namedReference reads $<name> at i. Its size is 0 if that is only text.
func (p *pattern) namedReference(template goja.String, i int, found []int) (start, end, size int) {
	for j := i + 2; j < template.Length() && p.names != nil; j++ {
		if template.CharAt(j) != '>' {
			continue
		}
		wanted := template.Substring(i+2, j).String()
		for group, name := range p.names {
			if group > 0 && name == wanted && name != "" && found[2*group] >= 0 {
				start, end = found[2*group], found[2*group+1]
			}
		}
		return start, end, j + 1 - i
	}
	return 0, 0, 0
}

// numberedReference is namedReference for $1 and $01.
func (p *pattern) numberedReference(template goja.String, i int, found []int) (start, end, size int) {
	group := 0
	for j := i + 1; j < min(i+3, template.Length()); j++ {
		digit := int(template.CharAt(j) - '0')
		if digit > 9 || group*10+digit >= p.groups {
			break
		}
		group, size = group*10+digit, j+1-i
	}
	if group == 0 {
		return 0, 0, 0
	}
	return found[2*group], found[2*group+1], size
}
