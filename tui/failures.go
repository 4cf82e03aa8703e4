package tui

import (
	"slices"
	"strings"
)

// failures are those of work that may take minutes. They stay on the screen until they are dismissed.
type failures []string

func (f *failures) add(failure string) {
	if !slices.Contains(*f, failure) {
		*f = append(*f, failure)
	}
}

// drop removes those that begin so, when their work is tried again.
func (f *failures) drop(start string) {
	*f = slices.DeleteFunc(*f, func(earlier string) bool { return strings.HasPrefix(earlier, start) })
}
