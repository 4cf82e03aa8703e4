// Package notify tells the person that sessions have turned red.
package notify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/internal/config"
	"director/internal/text"
)

const (
	maxTitle = 80
	maxBody  = 200
)

// Message is one notification. Its text is on one line, and free of control characters.
type Message struct {
	Title, Body string
}

// About words one notification for all the given sessions.
func About(sessions []api.Session) Message {
	var title, body string
	if len(sessions) == 1 {
		title, body = sessions[0].Name+" needs you", cmp.Or(sessions[0].Detail, sessions[0].AttentionReason)
	} else {
		names := make([]string, len(sessions))
		for i, s := range sessions {
			names[i] = s.Name
		}
		title, body = fmt.Sprintf("%d sessions need you", len(sessions)), strings.Join(names, ", ")
	}
	return Message{text.Clip(text.Line(title), maxTitle), text.Clip(text.Line(body), maxBody)}
}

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

// Tracker finds the sessions that turn red. Its zero value has seen nothing.
type Tracker struct {
	red map[fleet.SessionID]api.Session
}

// Turned returns the sessions that are red now and were not at the last call, or that have been
// through another state since. A dialog that merely closed is no news.
func (t *Tracker) Turned(sessions []api.Session) []api.Session {
	var turned []api.Session
	red := map[fleet.SessionID]api.Session{}
	for _, s := range sessions {
		if s.Attention != fleet.NeedsYou {
			continue
		}
		red[s.ID] = s
		was, wasRed := t.red[s.ID]
		if closed := was.State == fleet.Blocked && s.State == fleet.Waiting; !wasRed || !closed && !was.Since.Equal(s.Since) {
			turned = append(turned, s)
		}
	}
	t.red = red
	return turned
}
