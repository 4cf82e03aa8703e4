package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

func (f *flows) offerUpdate(s *session) tea.Cmd {
	return propose(f, s.host, "Update "+s.Name+s.host.suffix()+"?", api.PlanLanding, s.ref(), func(p *ui.Picker, plan api.LandingPlan) string {
		if plan.Behind == 0 {
			return plan.Branch + " has all of " + plan.Base + " already."
		}
		say(p, true, f.Text, "This merges %s of %s into %s.", ui.Plural(plan.Behind, "commit"), plan.Base, plan.Branch)
		say(p, len(plan.Conflicts) > 0, f.Warning, "They conflict in %s. A running agent is asked to resolve that.", joinNames(plan.Conflicts))
		say(p, s.State == fleet.Working || s.State == fleet.Blocked, f.Muted, "It waits until the turn has ended.")
		say(p, plan.Uncommitted > 0, f.Muted, "Uncommitted work in %s stays as it is.", ui.Plural(plan.Uncommitted, "file"))
		p.Add(ui.Choice{Key: "y", Label: "Update it", Pick: func() tea.Cmd {
			return call(f.requests, s.host, "Updating "+s.Name, api.UpdateBase, api.UpdateRequest{Session: string(s.ID), Env: s.host.sessionEnv(f.env)}, func(u api.BaseUpdate) tea.Cmd {
				f.status.inform(text.Line(updateText(u, s.Name)))
				return nil
			})
		}})
		return ""
	})
}

func updateText(u api.BaseUpdate, name string) string {
	obstacle := u.Base + " conflicts in " + joinNames(u.Conflicts)
	if u.Uncommitted {
		obstacle = "Uncommitted work is in the way in " + joinNames(u.Conflicts)
	}
	switch {
	case u.Outcome == api.UpToDate:
		return u.Branch + " has all of " + u.Base + " already."
	case u.Outcome == api.UpdateWaits:
		return u.Base + " will be merged when the turn of " + name + " ends."
	case u.Outcome == api.Updated && len(u.StaleSubmodules) > 0:
		return "Merged " + u.Base + " into " + u.Branch + ". These submodules could not follow: " + joinNames(u.StaleSubmodules) + "."
	case u.Outcome == api.Updated:
		return "Merged " + u.Base + " into " + u.Branch + "."
	case u.Prompted:
		return obstacle + ". " + name + " is asked to deal with that."
	default:
		return obstacle + ". No agent runs there, so nothing was changed."
	}
}
