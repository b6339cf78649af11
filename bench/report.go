package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

var titles = map[string]string{ours: "restamp", "duckdb": "DuckDB", "bun": "Bun", "node": "Node"}

// markdown gives restamp's rate, and how many times faster that is than each peer's.
func markdown(results []result, peers []string) string {
	var table strings.Builder
	row := func(first string, cell func(peer string) string) {
		table.WriteString(first)
		for _, peer := range peers {
			table.WriteString(" " + cell(peer) + " |")
		}
		table.WriteString("\n")
	}
	row("| Job | Event, bytes | Events/s | CPU, µs/event |", func(peer string) string { return "× " + titles[peer] })
	row("|---|--:|--:|--:|", func(string) string { return "--:" })
	logSums := map[string]float64{}
	for _, r := range results {
		row(fmt.Sprintf("| `%s` | %d | %.0fk | %.2f |", r.job, r.size, r.rate[ours]/1000, r.cpu.Seconds()*1e6), func(peer string) string {
			logSums[peer] += math.Log(r.rate[ours] / r.rate[peer])
			return fmt.Sprintf("%.2f", r.rate[ours]/r.rate[peer])
		})
	}
	row("| Geometric mean | | | |", func(peer string) string { return fmt.Sprintf("%.2f", math.Exp(logSums[peer]/float64(len(results)))) })
	return table.String()
}

// svg draws a group of bars for each job.
func svg(results []result) string {
	const left, barsWidth, barHeight, gap = 140, 480, 16, 14
	fastest := 0.0
	for _, r := range results {
		for _, rate := range r.rate {
			fastest = max(fastest, rate)
		}
	}
	var bars strings.Builder
	y := 40
	for _, r := range results {
		fmt.Fprintf(&bars, `<text x="10" y="%d" font-weight="bold">%s</text>`+"\n", y+12, r.job)
		for _, program := range slices.DeleteFunc([]string{ours, "duckdb", "bun", "node"}, func(p string) bool { return r.rate[p] == 0 }) {
			width, colour := r.rate[program]/fastest*barsWidth, "#a8b1bb"
			if program == ours {
				colour = "#1f6feb"
			}
			fmt.Fprintf(&bars, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%.0f" height="%d" fill="%s"/><text x="%.0f" y="%d">%.2f</text>`+"\n",
				left-6, y+12, titles[program], left, y, width, barHeight-2, colour, left+width+6, y+12, r.rate[program]/1e6)
			y += barHeight
		}
		y += gap
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" fill="#1f2328">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="10" y="22" font-size="14">Millions of events a second (higher is better)</text>
%s</svg>
`, left+barsWidth+60, y, bars.String())
}
