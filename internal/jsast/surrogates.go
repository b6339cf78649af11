package jsast

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja/ast"
)

var surrogateRange = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\\u[0-9a-f]{4}-\\ud[89a-f][0-9a-f]{2}|\\ud[89a-f][0-9a-f]{2}-\\u[0-9a-f]{4}`)
})

// separateSurrogateClasses mends /[\ud800-\udbff][\udc00-\udfff]/, the usual pattern for
// an emoji. regexp2 takes classes that differ only in surrogates for one and the same, so
// each is given a different one of Unicode's 32 noncharacters, which text does not hold.
func separateSurrogateClasses(literal *ast.RegExpLiteral) {
	const firstNoncharacter, noncharacters = 0xFDD0, 32
	if !strings.Contains(strings.ToLower(literal.Pattern), `\ud`) {
		return
	}
	ranges := slices.Compact(slices.Sorted(slices.Values(surrogateRange().FindAllString(literal.Pattern, -1))))
	if len(ranges) > 1 {
		literal.Pattern = surrogateRange().ReplaceAllStringFunc(literal.Pattern, func(found string) string {
			return fmt.Sprintf(`%s\u%x`, found, firstNoncharacter+slices.Index(ranges, found)%noncharacters)
		})
	}
}
