package agent

import (
	"cmp"
	"slices"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/agent/osc"
	"director/internal/agent/screen"
	"director/internal/text"
)

// The signals that a state can come from, the best first.
const (
	FromReport     fleet.Source = "osc-7501"
	FromStatusFile fleet.Source = "status-file"
	FromPlugin     fleet.Source = "plugin"
	FromTitle      fleet.Source = "title"
	FromScreen     fleet.Source = "screen"
	FromHooks      fleet.Source = "hooks"
	FromOutput     fleet.Source = "output"
	FromBell       fleet.Source = "bell"
	FromSilence    fleet.Source = "silence"
)

const maxDetail = 2000

// Evidence is what one signal says. An agent at its prompt is Ready, whether or not it has had a turn.
type Evidence struct {
	fleet.Status
	// Rule names the screen rule that read it.
	Rule string
}

// Evidence lists the signals that say anything, the best first.
func (s *Signals) Evidence() (all []Evidence) {
	for _, e := range []Evidence{
		s.report(), noted(s.account.Notes, s.account.Source), read(s.title, FromTitle), read(s.screen, FromScreen),
		noted(s.account.Hooks, FromHooks),
	} {
		if e.State != "" {
			all = append(all, e)
		}
	}
	return all
}

// Screen is the latest reading of the screen.
func (s *Signals) Screen() screen.Reading { return s.screen }

// weigh combines the signals, with no regard to time. Its state is empty if none says anything.
func (s *Signals) weigh() fleet.Status {
	all := s.Evidence()
	if len(all) == 0 {
		return fleet.Status{}
	}
	best, shown := all[0].Status, read(s.screen, FromScreen).Status
	switch {
	// Only the screen shows start-up dialogs and menus, and a title comes late.
	case shown.State == fleet.Blocked && best.State != fleet.Blocked && !declaresWork(best):
		return shown
	case shown.State == fleet.Working && best.Source == FromTitle:
		return shown
	case shown.State == fleet.Blocked && best.State == fleet.Blocked:
		// The screen's words are those that an answer is checked against. Where the two differ
		// on the kind, it is no question, so that only a person answers.
		best.Detail, best.Trouble = cmp.Or(shown.Detail, best.Detail), shown.Trouble
		if best.BlockedOn == "" || shown.BlockedOn != fleet.Question {
			best.BlockedOn = shown.BlockedOn
		}
	}
	if best.State == fleet.Blocked {
		best.BlockedOn = cmp.Or(best.BlockedOn, fleet.Permission)
	}
	return best
}

// declaresWork reports whether the agent itself says that it works. No screen overrules that.
func declaresWork(status fleet.Status) bool {
	return status.State == fleet.Working && slices.Contains([]fleet.Source{FromReport, FromStatusFile, FromPlugin}, status.Source)
}

// What a state means as evidence, when it is reported and when it is read off a screen or a title.
var (
	reportedStates = map[osc.State]fleet.State{
		osc.Idle: fleet.Ready, osc.Working: fleet.Working, osc.Blocked: fleet.Blocked, osc.Done: fleet.Waiting, osc.Error: fleet.Waiting,
	}
	readStates = map[fleet.State]fleet.State{fleet.Working: fleet.Working, fleet.Waiting: fleet.Ready, fleet.Blocked: fleet.Blocked}
)

func (s *Signals) report() Evidence {
	if s.doubtsReport() {
		return Evidence{}
	}
	return Evidence{Status: s.reported}
}

// statusOf is what a program's report says. An adapter knows the answer better, and the error of a
// shell or a command is no API's.
func (p *Profile) statusOf(r osc.Report) fleet.Status {
	status := fleet.Status{State: reportedStates[r.State], BlockedOn: r.Kind, Detail: detail(r.Message), Source: FromReport}
	switch {
	case r.State == osc.Done && p.Adapter == "":
		status.Answer = plainAnswer(r.Message)
	case r.State == osc.Error && p.IsAgent():
		status.Trouble = fleet.TroubleAPIError
	}
	return status
}

func noted(n desk.Notes, source fleet.Source) Evidence {
	status := fleet.Status{State: n.State, BlockedOn: n.Kind, Detail: detail(n.Detail), Source: source}
	if !n.RetryAt.IsZero() {
		status.Trouble, status.LimitResets = fleet.TroubleUsageLimit, resetTime(n.RetryAt)
	}
	return Evidence{Status: status}
}

func read(r screen.Reading, source fleet.Source) Evidence {
	return Evidence{fleet.Status{State: readStates[r.State], BlockedOn: r.Kind, Detail: detail(r.Question), Source: source, Trouble: r.Trouble}, r.Rule}
}

func detail(message string) string { return text.Clip(text.Line(message), maxDetail) }

func idle(state fleet.State) bool { return state == fleet.Ready || state == fleet.Waiting }

// How long an agent's signals must agree before a change is believed.
const (
	// flicker outlasts the moment of rest between two queued turns, and lets the answer be written.
	flicker = 180 * time.Millisecond
	// repaint is for a change that the screen does not bear out yet.
	repaint = time.Second
	// lateAnswer is how long after a turn its end may still be written down.
	lateAnswer = 3 * time.Second
	// lateDialog is how long after its input box an agent may draw a start-up dialog that is due.
	lateDialog = 5 * time.Second
	// firstTurn is for an agent that is at its prompt, and about to take up a prompt or a conversation that it was given.
	firstTurn = 20 * time.Second
	// startUp is for an agent that has not drawn its input box, and blankScreen for one that shows nothing at all.
	startUp     = 15 * time.Second
	blankScreen = time.Minute
)

// judge gives an agent's state, and how long that must last to be believed.
func (s *Signals) judge(now time.Time) (seen fleet.Status, delay time.Duration) {
	seen = s.weigh()
	was, unknown := s.believed.State, s.screen.State == screen.Unknown
	hasBox := s.Profile.Screen.HasBox()
	if seen.State == "" && (!hasBox || s.up) {
		s.activity.settle(now)
		if hasBox {
			delay = repaint
		}
		return s.activity.status(), delay
	}
	// What cannot be read may be a menu. It is never called ready, and in the end it needs the person.
	if hasBox && unknown && (seen.State == "" || seen.State == fleet.Ready) {
		seen = fleet.Status{State: fleet.Waiting, Detail: "shows a screen that Director does not know", Source: cmp.Or(seen.Source, FromSilence), UnknownScreen: true}
		switch {
		case s.shown == "" && was != fleet.Working:
			return seen, blankScreen
		case s.up && was != fleet.Starting:
			return seen, repaint
		default:
			return seen, startUp
		}
	}
	switch {
	case seen.State == fleet.Ready && (s.prompted || s.account.Loading):
		return seen, firstTurn
	// Being busy with its own start is no turn.
	case seen.State == fleet.Working && was == fleet.Starting && seen.Source == FromStatusFile &&
		s.screen.State != fleet.Working && s.account.Hooks.State != fleet.Working:
		return seen, startUp
	// Nor is a command such as /clear, which logs no prompt.
	case seen.State == fleet.Working && idle(was) && !s.account.Logged.IsZero() && !s.account.Logged.After(s.idleSince):
		return seen, startUp
	// A title may spin for a start too, just before the agent's first report.
	case seen.State == fleet.Working && seen.Source == FromTitle && s.turnBegan.IsZero():
		return seen, repaint
	// An agent may draw its box before it takes pastes, and would take each line for a prompt.
	case seen.State == fleet.Ready && was == fleet.Starting && s.Profile.Adapter != "" && !s.takesPastes:
		return seen, firstTurn
	// A prompt that was typed into this box could reach the dialog.
	case seen.State == fleet.Ready && was == fleet.Starting && s.dialogDue:
		return seen, lateDialog
	case seen.State == fleet.Blocked && was != fleet.Blocked && s.screen.State != fleet.Blocked:
		return seen, repaint
	// A dialog that was refused can still be on the screen when the turn is over.
	case seen.State == fleet.Blocked && was == fleet.Working && idle(s.Evidence()[0].State):
		return seen, repaint
	case idle(seen.State) && !idle(was) && s.screen.State == fleet.Working:
		return seen, repaint
	// The answer, or the error, decides who is called. A program that says that it is done is about to write that down.
	case idle(seen.State) && was == fleet.Working && !s.answered() && (s.account.EndDue || seen.State == fleet.Waiting && s.account.Conversation != ""):
		return seen, repaint
	case idle(seen.State) && !idle(was):
		return seen, flicker
	}
	return seen, 0
}
