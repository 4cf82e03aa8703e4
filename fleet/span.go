package fleet

import (
	"fmt"
	"time"
)

// SpanID names the stretch of time that one record of spending covers.
type SpanID string

// grain is the length of a span. Its numbers are the stored format.
type grain int

const (
	minuteGrain grain = iota
	hourGrain
	dayGrain
	monthGrain
)

// start is that of the span around t, on t's clock.
func (g grain) start(t time.Time) time.Time {
	switch g {
	case minuteGrain:
		return t.Truncate(time.Minute)
	case hourGrain:
		// Some zones are half an hour off, and time.Date cannot tell the two hours apart when clocks go back.
		return t.Truncate(time.Minute).Add(-time.Duration(t.Minute()) * time.Minute)
	case dayGrain:
		return startOfDay(t.Year(), t.Month(), t.Day(), t.Location())
	default:
		return startOfDay(t.Year(), t.Month(), 1, t.Location())
	}
}

// startOfDay is midnight, or where summer time skips that, the first moment after it.
func startOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	t := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if t.Hour() > 12 {
		_, t = t.ZoneBounds()
	}
	return t
}

// grainAt says how finely a time's spending is kept: the older, the coarser.
func grainAt(t, now time.Time) grain {
	const day = 24 * time.Hour
	switch t = t.In(now.Location()); {
	case now.Sub(hourGrain.start(t)) < 2*time.Hour:
		return minuteGrain
	case now.Sub(dayGrain.start(t)) < 3*day:
		return hourGrain
	case now.Sub(monthGrain.start(t)) < 63*day:
		return dayGrain
	}
	return monthGrain
}

func (g grain) spanID(start time.Time) SpanID {
	return SpanID(fmt.Sprintf("%s %d", start.UTC().Format(time.RFC3339), g))
}
