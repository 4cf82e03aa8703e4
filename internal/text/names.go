package text

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Names is a sorted set of names that are shown together.
type Names []string

// NewNames takes the slice for its own.
func NewNames(names []string) Names {
	slices.Sort(names)
	return slices.Compact(names)
}

// Shorten fits a name in a width. It cuts the end, unless another of the names would then read the same.
// Then it leaves out some of what they share.
func (n Names) Shorten(name string, width int) string { return n.shortenFrom(name, 0, width) }

const (
	// clearDifference is how many cells of what differs a cut must leave.
	clearDifference = 3
	// minSplitWidth is the least that holds a start, an end and their two ellipses.
	minSplitWidth = 6
	wordBreaks    = " -_/.:"
)

// shortenFrom fits the part of a name from a byte on. All of n that matter share what is before that.
func (n Names) shortenFrom(name string, from, width int) string {
	rest := name[from:]
	if ansi.StringWidth(rest) <= width {
		return rest
	}
	seen := from + len(ansi.Truncate(rest, max(width-clearDifference, 1), ""))
	alike := n.beginning(name[:min(seen, len(name))])
	if len(alike) < 2 || width < minSplitWidth {
		return cut(rest, width)
	}
	fork := sharedBytes(alike[0], alike[len(alike)-1])
	if fork >= len(name) {
		fork = len(strings.TrimRight(name, wordBreaks)) - 1 // The others go on where it ends.
	} else if fork == len(alike[0]) && fork+1 < len(name) && strings.IndexByte(wordBreaks, name[fork]) >= 0 {
		fork++ // It goes on with a new word where another ends.
	}
	start := wordStart(name, from, fork, width/2)
	if start <= from {
		return cut(rest, width)
	}
	head := ansi.Truncate(name[from:start], max(width-1-ansi.StringWidth(name[start:]), (width-1)/3), "")
	if from+len(head) == start {
		return cut(rest, width)
	}
	// A part of a word is kept only where it tells the name from another.
	if end := strings.LastIndexAny(name[from:from+len(head)+1], wordBreaks); end > 0 &&
		len(n.beginning(name[:from+end])) == len(n.beginning(name[:from+len(head)])) {
		head = name[from : from+end]
	}
	head = strings.TrimRight(head, wordBreaks+"…") + "…"
	return head + alike.shortenFrom(name, start, width-ansi.StringWidth(head))
}

func cut(s string, width int) string {
	if width < 1 {
		return ""
	}
	return strings.TrimRight(ansi.Truncate(s, width-1, ""), " …") + "…"
}

// beginning is the names that have a prefix.
func (n Names) beginning(prefix string) Names {
	n = n[sort.SearchStrings(n, prefix):]
	return n[:sort.Search(len(n), func(i int) bool { return !strings.HasPrefix(n[i], prefix) })]
}

func sharedBytes(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// wordStart is where the word begins that has a byte, or where its character does if the word began too long before.
func wordStart(name string, from, at, reach int) int {
	if at <= from {
		return from
	}
	if start := from + strings.LastIndexAny(name[from:at], wordBreaks) + 1; start > from && at-start < reach {
		return start
	}
	for at > from && !utf8.RuneStart(name[at]) {
		at--
	}
	return at
}

// KeepEnds shortens a title from its middle, since the names in titles often differ only in their last word.
func KeepEnds(title string, width int) string {
	if ansi.StringWidth(title) <= width {
		return title
	}
	last := title[strings.LastIndexAny(title, wordBreaks)+1:]
	room := width - ansi.StringWidth(last)
	if room < width/2 {
		return cut(title, width)
	}
	return cut(title, room) + last
}
