package console

import (
	"strings"

	"github.com/xo/terminfo"
)

// LacksTrueColor reports whether a terminal with this environment is known to garble true colour.
// Most have it and do not say so over SSH, so one that is not known is taken to have it.
func LacksTrueColor(getenv func(string) string) bool {
	switch term, says := getenv("TERM"), getenv("COLORTERM"); {
	case getenv("TMUX") != "":
		return false // tmux fits each colour to its own terminal.
	case getenv("STY") != "":
		return true // GNU Screen, which passes on the COLORTERM of the terminal around it.
	case says == "truecolor", says == "24bit":
		return false
	default:
		return getenv("TERM_PROGRAM") == "Apple_Terminal" || term == "linux" || strings.HasPrefix(term, "vt")
	}
}

// TermInTmux is the TERM for programs in a tmux of Director's.
func TermInTmux() string {
	return termInTmux(func(name string) bool {
		_, err := terminfo.Load(name)
		return err == nil
	})
}

// termInTmux gives up italics only on a system that has no description of tmux, such as an older macOS.
func termInTmux(described func(name string) bool) string {
	const best, older = "tmux-256color", "screen-256color"
	if !described(best) && described(older) {
		return older
	}
	return best
}
