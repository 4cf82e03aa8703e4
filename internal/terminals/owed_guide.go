package terminals

import (
	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/guide"
	"director/internal/terminals/typing"
)

// withOwedGuide adds the guide to the first prompt of a session on a mission, if its launch had no way to give it.
func (s *services) withOwedGuide(f *fleet.Fleet, session *fleet.Session, prompt string) string {
	agents := s.Settings.Agents()
	first := !session.HadTurn && session.TurnDue.IsZero() && session.Aside == "" && f.Queues[session.ID] == nil
	if !first || session.Mission == "" || !agents.Of(session.Program.Agent).NeedsPromptForGuide() {
		return prompt
	}
	words, _ := guide.For(f, session.ID, agents.AgentNames()) // The prompt goes in without one too.
	return typing.Typeable(agent.WithGuide(prompt, words))
}
