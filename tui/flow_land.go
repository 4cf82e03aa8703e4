package tui

import (
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

// author is the session whose work this one's seat is about.
func (f *flows) author(s *session) *session {
	if s.run != nil && f.hosts.board.byID[s.run.Author] != nil {
		return f.hosts.board.byID[s.run.Author]
	}
	return s
}

func (f *flows) offerLanding(s *session) tea.Cmd {
	if s.Landing.Open() {
		return f.openQueue()
	}
	return propose(f, s.host, "Land "+s.Name+s.host.suffix()+"?", api.PlanLanding, s.ref(), func(p *ui.Picker, plan api.LandingPlan) string {
		// Of a reviewed run, only the approved commit lands.
		if s.run != nil {
			plan.Uncommitted = 0
		}
		if plan.Ahead+plan.Uncommitted == 0 {
			return plan.Base + " has all of " + plan.Branch + " already."
		}
		if plan.Refusal != "" {
			return asSentence(plan.Refusal)
		}
		f.describeLanding(p, s, plan)
		p.Checkbox = &ui.Checkbox{Label: "then remove the session"}
		landing := func(squash bool) func() tea.Cmd {
			return func() tea.Cmd {
				request := api.LandWorkRequest{Squash: squash, Remove: p.Checkbox.On}
				if plan.Uncommitted > 0 {
					return f.askForMessage(s, plan, request)
				}
				return f.land(s, request)
			}
		}
		p.Add(ui.Choice{Key: "y", Label: "Land it", Pick: landing(false)}, ui.Choice{Key: "s", Label: "Land it, squashed into one commit", Pick: landing(true)})
		if len(plan.Conflicts) > 0 {
			p.Choices = slices.Insert(p.Choices, 0, ui.Choice{Key: "u", Label: "Update it first", Pick: func() tea.Cmd { return f.offerUpdate(s) }})
		}
		if s.Landing == fleet.LandingRefused {
			p.Add(ui.Choice{Key: "w", Label: "See why the last was refused", Pick: f.openQueue})
		}
		return ""
	})
}

func (f *flows) describeLanding(p *ui.Picker, s *session, plan api.LandingPlan) {
	say(p, plan.Ahead > 0, f.Text, "This lands %s of %s on %s.", ui.Plural(plan.Ahead, "commit"), plan.Branch, plan.Base)
	say(p, plan.Ahead == 0, f.Text, "This lands %s on %s.", plan.Branch, plan.Base)
	say(p, len(plan.Conflicts) > 0, f.Warning, "It conflicts with %s in %s, and would be refused.", plan.Base, joinNames(plan.Conflicts))
	say(p, plan.Uncommitted > 0, f.Warning, "Uncommitted work in %s is committed first, with a message of yours.", ui.Plural(plan.Uncommitted, "file"))
	say(p, s.State == fleet.Working, f.Warning, "%s is still working.", s.Name)
	say(p, len(plan.Checks) > 0, f.Muted, "%s moves only if the result passes: %s", plan.Base, text.Clip(strings.Join(plan.Checks, "; "), 160))
	say(p, len(plan.Checks) == 0, f.Muted, "Nothing checks it, as worktrees.check is not set.")
	say(p, plan.Queued > 0, f.Muted, "It waits behind %s.", ui.Plural(plan.Queued, "landing"))
}

func (f *flows) askForMessage(s *session, plan api.LandingPlan, request api.LandWorkRequest) tea.Cmd {
	e := f.NewTextEditor("Commit message for "+ui.Plural(plan.Uncommitted, "file"), "", func(message string) tea.Cmd {
		if request.Message = strings.TrimSpace(message); request.Message == "" {
			return f.requests.refuse(errNoMessage)
		}
		return f.land(s, request)
	})
	e.Verb, e.Topic = "commit and land", "commit "+string(s.ID)
	return f.open(e)
}

var errNoMessage = errors.New("a commit needs a message")

// land shows no progress, since the row does. It opens nothing when it ends, as the person has gone on to something else.
func (f *flows) land(s *session, request api.LandWorkRequest) tea.Cmd {
	request.Sessions, request.Env = []string{string(s.ID)}, s.host.sessionEnv(f.env)
	name := s.Name + s.host.suffix()
	failed := "Landing " + name + " failed. "
	f.failures.drop(failed)
	underWay := "Landing " + name + ": " + f.Keys.Label(showQueue) + " shows the queue."
	f.status.inform(underWay)
	return askQuietly(f.requests, s.host, api.LandWork, request, func(landings []api.Landing, err error) {
		if f.status.message == underWay {
			f.status.clear()
		}
		if err != nil {
			f.failures.add(failed + refusalText(err))
		}
		for _, l := range landings {
			if l.State == fleet.LandingRefused {
				f.failures.add(failed + text.Clip(asSentence(l.Reason), 160) + " " + f.Keys.Label(showQueue) + " has more.")
			} else {
				f.status.inform(landingText(l))
			}
		}
	})
}

func landingText(l api.Landing) string {
	if l.State != fleet.LandingDone {
		return text.Line("The landing of " + l.Name + " is " + string(l.State) + ".")
	}
	return text.Line(l.Name + " has landed on " + l.Base + " as " + l.Commit.Short() + ". " + asSentence(l.Reason))
}

// asSentence is a reason that the daemon gave, as a sentence.
func asSentence(reason string) string {
	if reason == "" {
		return ""
	}
	return refusalText(errors.New(strings.TrimSuffix(reason, ".")))
}
