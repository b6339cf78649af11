package jsvalue

import (
	"strings"

	"github.com/dop251/goja"
)

func (p *pattern) replaceAll(text subject, args Args) goja.Value {
	if !p.global {
		return nil
	}
	return p.replace(text, args)
}

// replace takes a function, or an ASCII template whose only references are $& and $1 to $9.
func (p *pattern) replace(text subject, args Args) goja.Value {
	callback := NativeOf(args.At(1))
	template, ok := p.ASCII(args.At(1))
	if callback == nil && (!ok || !p.expand(nil, template, text, nil)) {
		return nil
	}
	captures := p.find(text, p.global)
	if len(captures) == 0 {
		return text.value
	}
	arguments := p.arguments
	p.captures, p.arguments = nil, nil // the callback may use the pattern
	result, copied := p.newJoiner(), 0
	for found := range p.each(captures) {
		p.addPart(&result, text, copied, found[0])
		if copied = found[1]; callback == nil {
			p.expand(&result, template, text, found)
			continue
		}
		arguments = append(p.appendGroups(arguments[:0], text, found), p.Int(int64(found[0])), text.value)
		if p.names != nil {
			arguments = append(arguments, p.namedGroups(arguments))
		}
		result.add(callback(goja.FunctionCall{This: goja.Undefined(), Arguments: arguments}))
	}
	p.addPart(&result, text, copied, text.value.Length())
	p.captures, p.arguments = captures, arguments
	return result.finish()
}

func (p *pattern) addPart(result *joiner, text subject, start, end int) {
	switch {
	case start == end:
	case text.isASCII:
		result.addASCII(text.ascii[start:end])
	default:
		result.add(text.value.Substring(start, end))
	}
}

// expand adds a template for one match or, given none, reports whether it could.
func (p *pattern) expand(result *joiner, template string, text subject, found []int) bool {
	for {
		literal, reference, more := strings.Cut(template, "$")
		if found != nil {
			result.addASCII(literal)
		}
		if !more {
			return true
		}
		group := strings.Index("&123456789", reference[:min(len(reference), 1)])
		if reference == "" || group < 0 || group >= p.groups || len(reference) > 1 && reference[1]-'0' <= 9 {
			return false
		}
		if template = reference[1:]; found != nil {
			p.addPart(result, text, found[2*group], found[2*group+1])
		}
	}
}
