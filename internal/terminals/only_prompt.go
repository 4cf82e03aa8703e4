package terminals

import (
	"regexp"

	"director/internal/terminals/typing"
)

// agentCommand is what some agent would carry out by itself: a slash command, a shell's, a hand-over to
// the cloud, or a bare word that ends it. Agents trim space, and what only looks like space, first.
var agentCommand = regexp.MustCompile(`(?i)\A[\s\pZ\pC]*([/!&]|(exit|quit|:w?q!?)[\s\pZ\pC]*\z)`)

// OnlyPrompt puts a word before text that an agent would take for a command, so that it goes to the model.
func OnlyPrompt(text string) string {
	if text = typing.Typeable(text); agentCommand.MatchString(text) {
		return "Prompt: " + text
	}
	return text
}
