package inspect

import (
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/diag/termtext"
)

const chartRows, eighths, widestBar = 4, len(blocks) - 1, 6

// blocks are one row of a bar, filled by eighths.
var blocks = [...]string{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}

// histogram draws a bar chart, with time running from left to right.
func (p *printer) histogram(h *Histogram) {
	if len(h.Counts) < 2 {
		return
	}
	barWidth := min(max((p.columns-labelWidth)/len(h.Counts), 1), widestBar)
	peak := slices.Max(h.Counts)

	lines := []string{"a bar is " + duration(h.BarSeconds) + "; the tallest has " + termtext.Count(peak, "value")}
	for row := chartRows - 1; row >= 0; row-- {
		var bars strings.Builder
		for _, count := range h.Counts {
			// Rounding up keeps a lone value visible.
			height := (count*chartRows*eighths + peak - 1) / peak
			bars.WriteString(strings.Repeat(blocks[min(max(height-row*eighths, 0), eighths)], barWidth))
		}
		lines = append(lines, p.Paint(termtext.Cyan, strings.TrimRight(bars.String(), " ")))
	}

	p.rows("histogram", append(lines, p.axis(h, barWidth))...)
}

// axis labels the two ends of a chart.
func (p *printer) axis(h *Histogram, barWidth int) string {
	start, end := axisLabel(h.Start, h.BarSeconds), axisLabel(h.End, h.BarSeconds)
	gap := " to "
	if spare := barWidth*len(h.Counts) - len(start) - len(end); spare > len(gap) {
		gap = strings.Repeat(" ", spare)
	}
	return p.Paint(termtext.Dim, start+gap+end)
}

// chart draws a row for each kind, on one axis. Each has its own scale, so that a quiet file shows beside a busy one.
func (p *printer) chart(kinds []Kind) {
	const widestName = 28
	var names []string
	var rows []*Histogram
	for _, k := range kinds {
		if k.Time != nil && k.Time.Histogram != nil {
			names, rows = append(names, termtext.CutStart(termtext.Flat(k.Glob), widestName)), append(rows, k.Time.Histogram)
		}
	}
	if len(rows) == 0 {
		return
	}
	nameWidth := termtext.Widest(names)
	barWidth := min(max((p.columns-nameWidth-len("    "))/len(rows[0].Counts), 1), widestBar)
	p.line("")
	p.line("Events over time, in UTC; a bar is " + duration(rows[0].BarSeconds))
	for i, h := range rows {
		var bars strings.Builder
		for _, count := range h.Counts {
			if peak := slices.Max(h.Counts); count > 0 {
				bars.WriteString(p.Paint(termtext.Cyan, strings.Repeat(blocks[(count*(eighths-1)+peak-1)/peak], barWidth)))
			} else {
				bars.WriteString(p.Paint(termtext.Dim, strings.Repeat("·", barWidth)))
			}
		}
		p.line("  " + names[i] + termtext.Padding(names[i], nameWidth) + "  " + bars.String())
	}
	p.line(strings.Repeat(" ", nameWidth+len("    ")) + p.axis(rows[0], barWidth))
}

// axisLabel cuts RFC 3339 text down to what tells one bar from the next.
func axisLabel(rfc3339 string, barSeconds int64) string {
	date, clock, _ := strings.Cut(strings.TrimSuffix(rfc3339, "Z"), "T")
	switch {
	case barSeconds >= day:
		return date
	case barSeconds >= minute:
		return date + " " + strings.TrimSuffix(clock, ":00")
	}
	return date + " " + clock
}

func duration(seconds int64) string {
	switch {
	case seconds >= day:
		return termtext.Count(int(seconds/day), "day")
	case seconds >= hour:
		return termtext.Count(int(seconds/hour), "hour")
	case seconds >= minute:
		return termtext.Count(int(seconds/minute), "minute")
	}
	return termtext.Count(int(seconds), "second")
}
