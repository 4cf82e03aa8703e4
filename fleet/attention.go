package fleet

// Attention is what the person sees of a session: its colour.
type Attention string

// The kinds of attention. Only NeedsYou is red.
const (
	AttentionExited  Attention = "exited"
	AttentionCrashed Attention = "crashed"
	AttentionWorking Attention = "working"
	AttentionSnoozed Attention = "snoozed"
	AttentionReady   Attention = "ready"
	SubAgent         Attention = "sub-agent"
	NeedsYou         Attention = "needs-you"
)

// attentionOf is the whole colour rule.
func (p Policy) attentionOf(s *Session, role Role, unattended, hushed bool) Attention {
	switch {
	case s.State == Exited:
		return AttentionExited
	case s.State == Crashed:
		return AttentionCrashed
	case s.State == Starting, s.State == Working:
		return AttentionWorking
	case s.Snoozed, hushed:
		return AttentionSnoozed
	case s.State == Ready:
		return AttentionReady
	case role != Worker,
		unattended && p.RedWhenUnattended,
		s.BlockedOn == Permission && p.RedOnWorkerPermission:
		return NeedsYou
	default:
		return SubAgent
	}
}
