package library

import (
	"slices"

	"director/fleet"
	"director/internal/conversation"
)

// FirstPrompt is what a session's conversation began with. It is empty if that cannot be read.
func (l *Library) FirstPrompt(s *fleet.Session) string {
	c, _ := l.ofSession(s)
	if c.Log == nil {
		return ""
	}
	page, _ := c.read(0, false)
	if i := slices.IndexFunc(page.Entries, func(e conversation.Entry) bool { return e.Kind == conversation.Prompt }); i >= 0 {
		return page.Entries[i].Text
	}
	return ""
}
