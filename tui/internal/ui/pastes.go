package ui

import (
	"fmt"
	"strings"
)

// largePaste is the number of bytes above which a paste is shown as a token.
const largePaste = 1000

// pastes holds pairs: a token that is in an input's text, and the paste that it stands for. Bubbles'
// inputs would be slow with large pastes, drop their tabs and cut them short.
type pastes []string

func (p *pastes) tokenFor(text string) string {
	token := fmt.Sprintf("[paste %d: %s]", len(*p)/2+1, Plural(strings.Count(strings.TrimSpace(text), "\n")+1, "line"))
	*p = append(*p, token, text)
	return token
}

func (p pastes) expand(text string) string {
	if len(p) == 0 {
		return text
	}
	return strings.NewReplacer(p...).Replace(text)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
