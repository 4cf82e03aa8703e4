package fleet

import (
	"strconv"
	"strings"
)

func explainRole(s *Session, st Standing, supervisor *Session, liveReports int) string {
	var reasons []string
	if s.Declared != "" {
		reasons = append(reasons, "declared")
	}
	switch {
	case st.Orphaned:
		reasons = append(reasons, "lost its Supervisor "+supervisor.Name+", which "+string(supervisor.State))
	case supervisor != nil && supervisor.Live():
		reasons = append(reasons, "supervised by "+supervisor.Name)
	}
	switch {
	case st.Role == Worker || liveReports == 0:
	case liveReports == 1:
		reasons = append(reasons, "supervises 1 live session")
	default:
		reasons = append(reasons, "supervises "+strconv.Itoa(liveReports)+" live sessions")
	}
	if len(reasons) == 0 {
		reasons = append(reasons, "has no Supervisor and supervises nobody")
	}
	return st.Role.Title() + ": " + strings.Join(reasons, "; ")
}

func explainAttention(s *Session, st Standing, supervisor *Session) string {
	switch st.Attention {
	case AttentionExited:
		return "It has ended."
	case AttentionCrashed:
		return "It ended without being asked to, and not cleanly."
	case AttentionWorking:
		return "It is " + string(s.State) + ", and needs nobody."
	case AttentionSnoozed:
		return "It is snoozed."
	case AttentionReady:
		return "It is at its prompt, and has had no turn."
	case SubAgent, NeedsYou:
	}
	need := "It " + s.need()
	switch {
	case st.Role != Worker:
		return need + ", and it answers to you."
	case st.Unattended && st.Attention == SubAgent:
		return need + " and has no live Supervisor, but a declared Worker stays quiet."
	case st.Unattended:
		return need + " and has no live Supervisor, so it falls to you."
	case s.BlockedOn == Permission:
		return need + ", which " + supervisor.Name + " must ask you for."
	default:
		return need + ", which is for " + supervisor.Name + " to deal with."
	}
}

func (s *Session) need() string {
	switch s.BlockedOn {
	case Permission:
		return "wants a permission"
	case Question:
		return "has a question"
	case Auth:
		return "wants a login"
	default:
		return "waits for a prompt"
	}
}
