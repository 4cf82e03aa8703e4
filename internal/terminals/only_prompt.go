package terminals

import (
	"regexp"
	"strings"

	"director/internal/agent"
	"director/internal/terminals/typing"
)

// agentCommand is what some agent would carry out by itself: a slash command, a shell's, a hand-over to
// the cloud, or a bare word that ends it. Agents trim space, and what only looks like space, first.
var agentCommand = regexp.MustCompile(`(?i)\A[\s\pZ\pC]*([/!&]|(exit|quit|:w?q!?)[\s\pZ\pC]*\z)`)

// OnlyPrompt puts a word before text that an agent would take for a command, so that it goes to the model.
// One with no known input box may take each line by itself.
func OnlyPrompt(profile *agent.Profile, text string) string {
	parts := []string{typing.Typeable(text)}
	if !profile.Screen.HasBox() {
		parts = strings.Split(parts[0], "\n")
	}
	for i, part := range parts {
		if agentCommand.MatchString(part) {
			parts[i] = "Prompt: " + part
		}
	}
	return strings.Join(parts, "\n")
}
