package eventtime

// glossary remembers what keys say. Most events have the keys of the one before, in the same order.
type glossary struct {
	recent []*name // by the order in which they were asked for
	asked  int
	known  map[string]*name
}

const glossarySize = 4096

// rewind is called for each event.
func (g *glossary) rewind() { g.asked = 0 }

func (g *glossary) next(key string) *name {
	at := g.asked
	g.asked++
	if at < len(g.recent) && g.recent[at].key == key {
		return g.recent[at]
	}
	n := g.lookUp(key)
	if at < len(g.recent) {
		g.recent[at] = n
	} else if at < glossarySize {
		g.recent = append(g.recent, n)
	}
	return n
}

func (g *glossary) lookUp(key string) *name {
	const longest = 200 // bytes; a longer key is data, and says nothing
	if len(key) > longest {
		key = ""
	}
	n := g.known[key]
	if n == nil {
		if g.known == nil || len(g.known) == glossarySize {
			g.known = map[string]*name{}
		}
		n = readName(key)
		g.known[n.key] = n
	}
	return n
}
