package tui

import (
	"math"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// eighths is a cell that is filled from below, in steps of an eighth.
var eighths = []string{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}

const (
	maxBarWidth = 12
	// maxChartDays keeps a host with a wrong clock from stretching the chart.
	maxChartDays = 3650
)

// chart is spending over time, as a bar for each hour of one day, or for each day. Where those
// would not fit, a bar stands for several.
type chart struct {
	// starts has the time at which each bar begins, and layout is how to write that.
	starts []time.Time
	layout string
	// per is the time that one bar stands for.
	per      string
	bars     []fleet.Usage
	barWidth int
}

// newChart starts with the first spending if since is zero.
func newChart(hours []api.UsageHour, since, now time.Time, width int) chart {
	today := midnight(now)
	if since.IsZero() {
		since = today
		for _, h := range hours {
			if h.At.Before(since) && today.Sub(h.At) < maxChartDays*24*time.Hour {
				since = midnight(h.At.In(now.Location()))
			}
		}
	}
	c, unit, next := chart{layout: "2 Jan"}, "day", func(t time.Time) time.Time { return t.AddDate(0, 0, 1) }
	if !since.Before(today) {
		c.layout, unit, next = "15:04", "hour", func(t time.Time) time.Time { return t.Add(time.Hour) }
	}
	var steps []time.Time
	for t, end := since, today.AddDate(0, 0, 1); t.Before(end); t = next(t) {
		steps = append(steps, t)
	}
	if len(steps) == 0 {
		steps = []time.Time{since} // The clock was set back.
	}
	perBar := (len(steps)-1)/max(width, 1) + 1
	for group := range slices.Chunk(steps, perBar) {
		c.starts = append(c.starts, group[0])
	}
	c.per, c.barWidth = strings.TrimPrefix(ui.Plural(perBar, unit), "1 "), ui.Clamp(width/len(c.starts), 1, maxBarWidth)
	c.bars = make([]fleet.Usage, len(c.starts))
	for _, h := range hours {
		after, _ := slices.BinarySearchFunc(c.starts, h.At.Add(1), time.Time.Compare)
		i := max(after-1, 0)
		c.bars[i] = c.bars[i].Plus(h.Usage.Usage())
	}
	return c
}

// values is the bars' dollars, or their tokens if nothing has a price. peak words the highest.
func (c chart) values() (values []float64, peak string) {
	priced := slices.ContainsFunc(c.bars, func(u fleet.Usage) bool { return u.Cost > 0 })
	for _, u := range c.bars {
		if priced {
			values = append(values, float64(u.Cost))
		} else {
			values = append(values, float64(u.Total()))
		}
	}
	highest := slices.Index(values, slices.Max(values))
	if priced {
		return values, costText(c.bars[highest])
	}
	return values, fleet.TokenWords(int64(values[highest])) + " tokens"
}

// lines is the scale, the bars, a rule and the times.
func (c chart) lines(t *ui.Theme, height int) []ui.Line {
	values, peak := c.values()
	highest := slices.Max(values)
	if highest <= 0 {
		return nil
	}
	lines := []ui.Line{{t.Faint.Span("Peak "), t.Muted.Span(peak), t.Faint.Span(" per " + c.per)}}
	inked := max(c.barWidth-1, 1)
	for row := height - 1; row >= 0; row-- {
		var cells strings.Builder
		for _, value := range values {
			// Rounding up keeps the least spending visible.
			filled := int(math.Ceil(value/highest*float64(8*height))) - 8*row
			cells.WriteString(strings.Repeat(eighths[ui.Clamp(filled, 0, 8)], inked) + strings.Repeat(" ", c.barWidth-inked))
		}
		lines = append(lines, ui.Line{t.Accent.Span(cells.String())})
	}
	width := len(values) * c.barWidth
	return append(lines, ui.Line{t.Rule.Span(strings.Repeat("─", width-c.barWidth+inked))}, ui.Line{t.Faint.Span(c.axis(width))})
}

// axis names as many of the bars as it can, at even distances.
func (c chart) axis(width int) string {
	const labelWidth = len("12 Jan   ")
	var axis strings.Builder
	for i := 0; i < len(c.starts); i += (labelWidth-1)/c.barWidth + 1 {
		if label := c.starts[i].Format(c.layout); i*c.barWidth+len(label) <= width {
			axis.WriteString(strings.Repeat(" ", i*c.barWidth-axis.Len()) + label)
		}
	}
	return axis.String()
}
