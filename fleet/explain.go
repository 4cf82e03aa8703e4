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
		reasons = append(reasons, "lost its Supervisor "+supervisor.Title()+", which "+string(supervisor.State))
	case supervisor != nil && supervisor.Live():
		reasons = append(reasons, "supervised by "+supervisor.Title())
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

func explainAttention(s *Session, st Standing, want Need, supervisor *Session) string {
	switch st.Attention {
	case AttentionExited:
		return "It has ended."
	case AttentionCrashed:
		return "It ended without being asked to, and not cleanly."
	case AttentionWorking:
		if s.Succession.Leaving {
			return "It is being replaced by a successor."
		} else if s.onTrial() {
			return "It is a successor, and takes over once it has answered."
		}
		return explainWorking(s, want, supervisor)
	case AttentionSnoozed:
		return "It is snoozed."
	case AttentionPaused:
		if cause, _ := s.PausedBy(); cause != ByLimit {
			return "It is " + strings.Replace(s.whyPaused(), "the person raises", "you raise", 1) + ". Your own prompts still go in."
		}
		return "It has hit a usage limit, and goes on by itself after the reset."
	case Leading:
		return "It waits for its team, and will be woken."
	case AttentionReady:
		if s.Service {
			return "It is a service, which may be quiet."
		}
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
		return need + ", which " + supervisor.Title() + " must ask you for."
	default:
		return need + ", which is for " + supervisor.Title() + " to deal with."
	}
}

func explainWorking(s *Session, want Need, supervisor *Session) string {
	switch {
	case s.Continuing:
		return "It is being told to go on, and needs nobody."
	case want != "" && supervisor != nil && supervisor.Live():
		return "It " + s.need() + ", and " + supervisor.Title() + " has been told."
	case want != "":
		return "It " + s.need() + "."
	}
	return "It is " + string(s.State) + ", and needs nobody."
}

// explainPlea is the reason for a row that is red on behalf of a Worker, and of some others.
func (f *Fleet) explainPlea(worker *Session, others int) string {
	var reason string
	switch {
	case worker.State != Blocked && f.speaksForRun(worker):
		reason = "The run of its Worker " + worker.Title() + " needs you: " + f.Outlook(f.Runs[worker.Run]) + "."
	case worker.Overdue || worker.BlockedOn == Auth || worker.BlockedOn == Permission && !f.Policy.MayApprove:
		reason = "Its Worker " + worker.Title() + " " + worker.need() + ", which only you can deal with."
	default:
		reason = "Its Worker " + worker.Title() + " " + worker.need() + ", and " + f.Sessions[worker.Supervisor].Title() + " is past its wake limit."
	}
	if others > 0 {
		reason += " In all, " + strconv.Itoa(others+1) + " of its team need you."
	}
	return reason
}

func (s *Session) need() string {
	switch {
	case s.BlockedOn == Permission:
		return "wants a permission"
	case s.BlockedOn == Question:
		return "has a question"
	case s.BlockedOn == Auth:
		return "wants a login"
	case s.Raise.Text != "":
		return "has asked for help"
	case s.Overdue:
		return "has a prompt or mail that does not go in"
	case s.Trouble == TroubleStalled:
		return "has stalled"
	case s.Trouble == TroubleUsageLimit:
		return "has hit a usage limit"
	case s.Trouble == TroubleAPIError:
		return "was stopped by an error of its model's API"
	case s.CutOff:
		return "was cut off in a turn"
	default:
		return "waits for a prompt"
	}
}
