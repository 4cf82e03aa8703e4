package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Model is the name by which an agent knows a model. The empty one is the agent's own choice.
type Model string

const maxModel = 200

// Check refuses a name that an agent could take for something else.
func (m Model) Check() error {
	if len(m) > maxModel || strings.HasPrefix(string(m), "-") || strings.ContainsFunc(string(m), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return fmt.Errorf("%.60q is not the name of a model: give one word, as the agent's own --model takes it", string(m))
	}
	return nil
}

// ConversationAgent is the agent that keeps the program's conversation.
func (p Program) ConversationAgent() AgentName { return cmp.Or(p.Guest, p.Agent) }

// maxEarlier bounds a session's record.
const maxEarlier = 100

func (p *Program) leaveConversation() {
	if p.Conversation != "" && !slices.Contains(p.Earlier, p.Conversation) {
		p.Earlier = slices.Concat(p.Earlier[max(0, len(p.Earlier)-maxEarlier+1):], []string{p.Conversation})
	}
}

// InConversation is the session that would resume a conversation, or nil. A live one comes first.
func (f *Fleet) InConversation(id string) (found *Session) {
	for _, s := range f.Sessions {
		// An agent's title may have had room for only the start of the id.
		if own := s.Program.Conversation; own != "" && strings.HasPrefix(id, own) && (found == nil || s.Live()) {
			found = s
		}
	}
	return found
}

// Inherit gives a new session a conversation to continue, or to start from a copy of.
func (f *Fleet) Inherit(id SessionID, conversation string, folders []string, fork bool) error {
	s := edit(f.Sessions, id)
	s.Program.Inherited, s.Program.Folders = conversation, folders
	if fork {
		return nil
	} else if other := f.InConversation(conversation); other != nil {
		return fmt.Errorf("the conversation is session %s's", other)
	}
	s.Program.Conversation = conversation
	return nil
}
