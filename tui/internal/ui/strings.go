package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Plural returns "1 task" or "2 tasks".
func Plural(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, english.PluralWord(n, noun, ""))
}

// ContainsAll reports whether the text, in any case, contains every word. The words must be in lower case.
func ContainsAll(text string, words []string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// ShortenPath cuts the start off a path that is too wide, because its end says the most.
func ShortenPath(path string, width int) string {
	runes := []rune(path)
	if width < 2 || len(runes) <= width {
		return path
	}
	return "…" + string(runes[len(runes)-width+1:])
}
