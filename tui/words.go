package tui

import (
	"fmt"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
)

// clockTime is a time in the zone of now, with its day if that is not today.
func clockTime(t, now time.Time) string {
	switch t = t.In(now.Location()); {
	case t.Format(time.DateOnly) == now.Format(time.DateOnly):
		return t.Format("15:04")
	case t.Sub(now).Abs() < 6*24*time.Hour:
		return t.Format("Mon 15:04")
	default:
		return t.Format("2 Jan 15:04")
	}
}

const justNow = "now"

// age shows no seconds, so that the screen does not change while the fleet is idle.
func age(since, now time.Time) string {
	switch d := now.Sub(since); {
	case d < time.Minute:
		return justNow
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/(24*time.Hour))
	}
}

// capitalize puts the first letter in upper case.
func capitalize(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + phrase[size:]
}

// joinNames returns "a", "a and b", or "a, b, c, d and 3 more".
func joinNames(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	return english.WordSeries(names, "and")
}
