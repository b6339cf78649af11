package value

import "hash/maphash"

// Scripts search the same keys, levels and names for event after event. What a pattern finds
// depends on nothing but the text, so the latest results for short texts are remembered.

const longestRemembered, mostRememberedCaptures = 32, 32

type search struct {
	pattern uint64 // its serial, which does not keep it in memory
	all     bool
}

type rememberedSearch struct {
	search
	text     []byte
	captures []int
}

var searchSeed = maphash.MakeSeed()

// recall is find from the start of a short text.
func (p *pattern) recall(text subject, all bool) []int {
	if p.searches == nil {
		p.searches = new([256]rememberedSearch)
	}
	asked := search{p.serial, all}
	known := &p.searches[byte(maphash.String(searchSeed, text.ascii)+p.serial)]
	if known.search == asked && string(known.text) == text.ascii {
		p.captures = append(p.captures[:0], known.captures...)
		return p.captures
	}
	captures := p.run(text, 0, all)
	if len(captures) <= mostRememberedCaptures {
		known.search, known.text, known.captures = asked, append(known.text[:0], text.ascii...), append(known.captures[:0], captures...)
	}
	return captures
}

func (text subject) isShort() bool { return text.isASCII && len(text.ascii) <= longestRemembered }
