package agent

import (
	"regexp"
	"strings"
)

// openEnding would make Enter mean something else to an agent: a new line, or a name, an emoji or a
// path to complete.
var openEnding = regexp.MustCompile(`(\\|(^|\s)[@$:#]\S*|^[^/\s]\S*/\S*|^/\S*/\S*)$`)

// AsPrompt adds the spaces without which an agent would take text for something else than a prompt.
// Its own commands, which begin with a slash, stay commands.
func (p *Profile) AsPrompt(text string) string {
	if p.IsAgent() && openEnding.MatchString(text) {
		text += " "
	}
	return p.notForShell(text)
}

func (p *Profile) notForShell(text string) string {
	if p.IsAgent() && strings.HasPrefix(text, "!") {
		return " " + text
	}
	return text
}
