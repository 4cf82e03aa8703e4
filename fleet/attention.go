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
	AttentionPaused  Attention = "paused"
	Leading          Attention = "leading"
	SubAgent         Attention = "sub-agent"
	NeedsYou         Attention = "needs-you"
)

// situation is what a session's colour depends on, beside its own record.
type situation struct {
	role Role
	want Need
	// hushed is by its run.
	unattended, hushed bool
	// awaitsTeam means that it will be woken by what happens below it.
	awaitsTeam bool
	// standsForWorker means that a Worker below it needs the person.
	standsForWorker bool
}

// attentionOf is the whole colour rule.
func (p Policy) attentionOf(s *Session, in situation) Attention {
	facesPerson := in.role != Worker || in.unattended && p.RedWhenUnattended
	calls := in.standsForWorker || facesPerson && (s.Raise.Text != "" || s.Trouble == TroubleStalled && s.IsAgent())
	switch {
	case s.State == Exited, s.Successor != "":
		return AttentionExited
	case s.State == Crashed:
		return AttentionCrashed
	case calls && !s.Snoozed:
		return NeedsYou
	case s.quietInSuccession():
		return AttentionWorking
	case s.limited() && s.State != Blocked, s.held() && (s.State == Ready || s.State == Waiting) && !s.Overdue:
		return AttentionPaused
	case s.State == Starting, s.State == Working, s.State == Waiting && s.Continuing && !s.Overdue:
		return AttentionWorking
	case s.Snoozed, in.hushed:
		return AttentionSnoozed
	case s.State == Ready && !s.Overdue, s.Service && s.State == Waiting:
		return AttentionReady
	case in.role != Worker && in.want == NeedPrompt && s.EndedOn == onStatement && !s.CutOff && in.awaitsTeam && !p.RedWhileLeading:
		return Leading
	case facesPerson, s.BlockedOn == Permission && p.RedOnWorkerPermission:
		return NeedsYou
	default:
		return SubAgent
	}
}
