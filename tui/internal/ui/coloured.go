package ui

import (
	"strings"

	"director/internal/text/grid"
)

// Coloured reads a line of a session's screen, in which each run of colour sequences gives the whole style.
func Coloured(line string) (l Line) {
	var ink Ink
	for line != "" {
		words, _, _ := strings.Cut(line, "\x1b")
		if words != "" {
			l = append(l, ink.Span(words))
		}
		sequences := line[len(words):]
		for line = sequences; strings.HasPrefix(line, "\x1b"); {
			_, line, _ = strings.Cut(line, "m")
		}
		if line != "" {
			ink.Style = grid.Parse(strings.TrimSuffix(sequences, line)+" ", 1, 1).At(0, 0).Style
		}
	}
	return l
}
