package notify

import (
	"cmp"
	"slices"
	"strings"

	"director/internal/config"
)

// Sequence is what asks a terminal of the given name to show the message. It crosses SSH.
func (m Message) Sequence(how config.TerminalNotice, term string) string {
	knowsOnly777 := strings.HasPrefix(term, "foot") || strings.HasPrefix(term, "rxvt")
	switch {
	case how.Word == "off":
		return ""
	case how.Word == "osc777", how.Word == config.Auto && knowsOnly777:
		return "\x1b]777;notify;" + strings.ReplaceAll(m.Title, ";", ",") + ";" + m.Body + "\x1b\\"
	default:
		// OSC 9 that begins with a number is a command to some terminals.
		return "\x1b]9;Director: " + m.Title + ": " + m.Body + "\x1b\\"
	}
}

// Unheard reports whether a terminal with this environment is known to ignore what Sequence would
// send it. Then the person must be told as if no dashboard were open.
func Unheard(how config.TerminalNotice, getenv func(string) string) bool {
	if how.Word != config.Auto {
		return false
	}
	if program := getenv("TERM_PROGRAM"); program != "" {
		return program == "Apple_Terminal" || program == "vscode"
	}
	return slices.Contains([]string{"alacritty", "linux"}, getenv("TERM")) ||
		cmp.Or(getenv("ALACRITTY_WINDOW_ID"), getenv("VTE_VERSION"), getenv("XTERM_VERSION")) != ""
}
