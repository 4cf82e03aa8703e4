package tui

import (
	"errors"
	"regexp"
	"strings"

	"director/internal/text"
	"director/tui/internal/ui"
)

// The daemon words its refusals and outlooks for the command line: the fact, and then a clause that advises
// a command or a flag. The dashboard keeps the fact, and offers its own action in place of that clause.
// It goes by the words alone, so stored reasons and those of an older host are treated alike.

// counterpart is what the dashboard has in place of a command or a flag.
type counterpart struct {
	// advised is the flag, or the start of the command.
	advised string
	// action is empty if the dashboard already shows what is advised, or its form has a field for it.
	action ui.ActionName
	does   string
	// terminalOnly keeps the advice, since the dashboard has nothing in its place.
	terminalOnly bool
}

// counterparts is searched in order.
var counterparts = []counterpart{
	{advised: "daemon", terminalOnly: true},
	{advised: "host", terminalOnly: true},
	{advised: "demo", terminalOnly: true},

	{advised: "session attach", action: openRow, does: "opens it"},
	{advised: "session diff", action: "diff", does: "shows the changes"},
	{advised: "session land", action: land, does: "lands it"},
	{advised: "session pr", action: openPull, does: "opens one"},
	{advised: "session prompt", action: "prompt", does: "sends a prompt"},
	{advised: "session restart", action: restart, does: "restarts it"},
	{advised: "session spawn", action: newSession, does: "starts a session"},
	{advised: "mission attach", action: "mission", does: "attaches it to one"},
	{advised: "mission task", action: "tasks", does: "shows the tasks"},
	{advised: "message inbox", action: "inbox", does: "shows the mail"},
	{advised: "conversation", action: "search", does: "searches them all"},
	{advised: "landing", action: showQueue, does: "shows the queue"},
	{advised: "workflow list"},
	{advised: "workflow", action: workflows, does: "shows what can be done"},
	{advised: "session buffer"},
	{advised: "session list"},
	{advised: "session workers"},
	{advised: "mission list"},
	{advised: "worktree list"},
	{advised: "worktree trust", action: trust, does: "shows the settings"},

	{advised: "--cancel", action: "unqueue", does: "shows the queued prompts"},
	{advised: "--commit", action: land, does: "commits and lands it"},
	{advised: "--force", action: "stop", does: "has other ways to remove it"},
	{advised: "--keep-worktree", action: "stop", does: "has other ways to remove it"},
	{advised: "--worktree", action: newSession, does: "starts a session with one"},
	{advised: "--agent"},
	{advised: "--base"},
	{advised: "--fork"},
	{advised: "--prompt"},
	{advised: "--reviewer"},
}

var (
	// mention is a command or a flag that may be advice. It also matches quoted text, which is the user's own and is passed over.
	mention = regexp.MustCompile(`"(?:\\.|[^"\\])*"` + "|`(?:director )?([^`]*)`" + `|(?:\b(?:use|with|give)|[:.]) (--[a-z-]+)`)
	// clauseStart is the punctuation before the last clause, or before the purpose that leads up to it.
	clauseStart = regexp.MustCompile(`(?:; to [^.:;]*|[.:;,] [^.:;,]*)$`)
	// clauseRest runs to the end of the sentence, or of the brackets that it is in.
	clauseRest = regexp.MustCompile("^(?:`[^`]*`|\\([^)]*\\)|\\.\\S|[^.)])*")
)

// cutAdvice splits a message around the first clause that advises what the dashboard has its own way to do.
func cutAdvice(message string) (before string, c counterpart, after string, found bool) {
	for _, at := range mention.FindAllStringSubmatchIndex(message, -1) {
		start, end := max(at[2], at[4]), max(at[3], at[5])
		if start < 0 {
			continue
		}
		c, known := counterpartOf(message[start:end])
		clause := clauseStart.FindStringIndex(message[:start])
		if known && !c.terminalOnly && clause != nil {
			rest := message[at[1]:]
			return message[:clause[0]], c, rest[len(clauseRest.FindString(rest)):], true
		}
	}
	return message, counterpart{}, "", false
}

func counterpartOf(advised string) (counterpart, bool) {
	for _, c := range counterparts {
		if strings.HasPrefix(advised+" ", c.advised+" ") {
			return c, true
		}
	}
	return counterpart{}, false
}

// offering is a message with the key of an action in place of its advice. With no keys, it only loses the advice,
// as it must in a dialog, where the rail's keys do not work.
func offering(message string, keys ui.Keys) string {
	before, c, after, found := cutAdvice(message)
	if !found {
		return message
	}
	if keys != nil && c.action != "" {
		before += "; " + keys.Label(c.action) + " " + c.does
	}
	return before + offering(after, nil)
}

// withoutAdvice is a refusal on one line, less its advice.
func withoutAdvice(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(offering(text.Line(err.Error()), nil))
}

// refusalText is a refusal as a sentence.
func refusalText(err error) string { return capitalize(withoutAdvice(err).Error()) + "." }
