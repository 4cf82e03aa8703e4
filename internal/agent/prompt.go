package agent

import (
	"cmp"
	"regexp"
	"strings"
)

// These endings would make Enter mean something else: a new line, or a name to complete.
// The built-in agents complete emoji, channels and paths too.
var (
	openEnding        = regexp.MustCompile(`(\\|(^|\s)[@$]\S*)$`)
	builtInOpenEnding = regexp.MustCompile(`((^|\s)[:#]\S*|^\S+/\S*)$`)
)

// AsPrompt adds the spaces without which an agent would take text for something else than a prompt.
// Its own commands, which begin with a slash, stay commands.
func (p *Profile) AsPrompt(text string) string {
	if p.IsAgent() && openEnding.MatchString(text) || p.Adapter != "" && builtInOpenEnding.MatchString(text) {
		text += " "
	}
	return p.notForShell(text)
}

func (p *Profile) notForShell(text string) string {
	if p.IsAgent() && strings.HasPrefix(text, "!") {
		return cmp.Or(p.Screen.Input.Shield, " ") + text
	}
	return text
}
