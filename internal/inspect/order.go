package inspect

import (
	"cmp"
	"slices"

	"github.com/restamp/restamp/timelib"
)

// settleOrder returns the tally for the order in which the column should be
// read, and what its values say about that order, if they depend on one.
func (c *column) settleOrder(given timelib.DateOrder) (*tally, *Order) {
	if c.byOrder == nil {
		return &c.tally, nil
	}
	result := &Order{Possible: []string{}, RuledOut: []Objection{}}
	var orders, possible []timelib.DateOrder
	for order := timelib.MonthFirst; order <= timelib.YearFirst; order++ {
		t := &c.byOrder[order]
		// Where years have four digits, asking for year first changes nothing.
		if order == timelib.YearFirst && !t.usedOrders[order] {
			continue
		}
		orders = append(orders, order)
		if t.misordered.Count == 0 {
			possible = append(possible, order)
			result.Possible = append(result.Possible, order.String())
		} else {
			result.RuledOut = append(result.RuledOut, Objection{order.String(), t.misordered.Count, t.misordered.Examples[0]})
		}
	}

	auto := &c.byOrder[timelib.OrderAuto]
	customary := slices.IndexFunc(possible, func(order timelib.DateOrder) bool { return auto.usedOrders[order] })
	var used timelib.DateOrder
	switch {
	case len(possible) == 1:
		result.Verdict, used = Proven, possible[0]
	case customary >= 0:
		result.Verdict, used = Unknown, possible[customary]
	case len(possible) > 1:
		// Taking days for years scatters the dates, so the closest set is likeliest.
		result.Verdict, used = Unknown, slices.MinFunc(possible, func(a, b timelib.DateOrder) int {
			return cmp.Compare(c.byOrder[a].spanSeconds(), c.byOrder[b].spanSeconds())
		})
	case auto.misordered.Count == 0:
		result.Verdict = BySeparator
	default:
		result.Verdict, used = Conflicting, slices.MinFunc(orders, func(a, b timelib.DateOrder) int {
			return cmp.Compare(c.byOrder[a].misordered.Count, c.byOrder[b].misordered.Count)
		})
	}
	if given != timelib.OrderAuto {
		used = given
	}
	result.Used = used.String()
	result.guessed = given == timelib.OrderAuto && result.Verdict == Unknown
	return &c.byOrder[used], result
}
