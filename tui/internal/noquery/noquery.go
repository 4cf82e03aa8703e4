// Package noquery keeps Bubble Tea from asking the terminal for its colours before main, which
// would cost every command five seconds on a terminal that does not answer.
//
// Go initialises packages that are ready in the order of their import paths. This one needs only
// what Bubble Tea needs too, and sorts before it.
package noquery

import (
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

func init() {
	lipgloss.SetHasDarkBackground(true)
	// Colours are fitted to the terminal in one place, when a frame is encoded.
	lipgloss.SetColorProfile(termenv.TrueColor)
}
