package tui

import (
	"strings"

	"director/internal/text"
	"director/tui/internal/reviews"
)

const (
	maxQuoteWidth = 300
	// minTellingQuote is the shortest code that is taken for the same wherever it is found. A brace is not.
	minTellingQuote = 16
)

func (l patchLine) quote() string { return string(l.kind) + text.Clip(l.text, maxQuoteWidth) }

// placeOf is the code in some lines of one file, or the whole file if they have none.
func (p *patch) placeOf(first, last int) reviews.Place {
	place := reviews.Place{Path: p.files[p.lines[last].file].Path}
	var kept, removed []int
	for i := first; i <= last; i++ {
		l := p.lines[i]
		if !l.isCode() {
			continue
		}
		if len(place.Quote) == 0 && p.lines[i-1].isCode() {
			place.Above = p.lines[i-1].quote()[1:]
		}
		place.Quote = append(place.Quote, l.quote())
		if l.kind == removedLine {
			removed = append(removed, l.number)
		} else {
			kept = append(kept, l.number)
		}
	}
	if len(kept) == 0 {
		kept, place.Removed = removed, len(removed) > 0
	}
	if len(kept) > 0 {
		place.From, place.To = kept[0], kept[len(kept)-1]
	}
	return place
}

// find returns the last line of a place, and the place as it is now, since its code may have moved.
// If the code is not there, it returns the file's heading. The patch must have the file.
func (p *patch) find(was reviews.Place) (line int, now reviews.Place, found bool) {
	file := p.files[p.fileAt(was.Path)]
	if len(was.Quote) == 0 {
		return file.first, was, true
	}
	distance := func(place reviews.Place) int { return max(place.From-was.From, was.From-place.From) }
	telling := len(strings.Join(strings.Fields(strings.Join(was.Quote, "")), "")) > minTellingQuote
	line, now = file.first, was
	for first := file.first; first < file.end; first++ {
		last, same := p.matches(first, file.end, was.Quote)
		if !same {
			continue
		}
		place := p.placeOf(first, last)
		if (telling || distance(place) == 0 || place.Above == was.Above) && (!found || distance(place) < distance(now)) {
			line, now, found = last, place, true
		}
	}
	return line, now, found
}

// matches reports whether a quote begins at a line. A line that one diff adds, a later one keeps.
func (p *patch) matches(first, end int, quote []string) (last int, same bool) {
	for last = first; last < end; last++ {
		switch l := p.lines[last]; {
		case !l.isCode() && last > first:
		case !l.isCode(), quote[0] == "", (l.kind == removedLine) != (quote[0][0] == byte(removedLine)), l.quote()[1:] != quote[0][1:]:
			return 0, false
		case len(quote) == 1:
			return last, true
		default:
			quote = quote[1:]
		}
	}
	return 0, false
}
