package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

func (f *flows) offerPull(s *session) tea.Cmd {
	wish := api.PullWish{Session: string(s.ID), Env: s.host.sessionEnv(f.env)}
	pushing := func(draft bool) func() tea.Cmd {
		request := wish
		request.Draft = draft
		return func() tea.Cmd { return f.push(s, request) }
	}
	dryRun := wish
	dryRun.DryRun = true
	return propose(f, s.host, "Pull request for "+s.Name+s.host.suffix(), api.OpenPull, dryRun, func(p *ui.Picker, plan api.PullResult) string {
		say(p, plan.Existed, f.Text, "This pushes %s to %s, for pull request #%d.", plan.Branch, plan.Remote, plan.PullRequest.Number)
		say(p, !plan.Existed, f.Text, "This pushes %s of %s to %s, and opens a pull request against %s in %s.",
			ui.Plural(plan.Commits, "commit"), plan.Branch, plan.Remote, plan.Base, plan.Repository)
		say(p, plan.Carried > 0, f.Warning, "It also publishes %s of your %s, which %s lacks.", ui.Plural(plan.Carried, "commit"), plan.Base, plan.Remote)
		if plan.Existed {
			say(p, true, f.Muted, "%s", plan.PullRequest.URL)
			p.Add(ui.Choice{Key: "y", Label: "Push it", Pick: pushing(false)})
			return ""
		}
		say(p, true, f.Muted, "Title: %s", plan.Title)
		p.Add(ui.Choice{Key: "y", Label: "Push, and open it", Pick: pushing(false)}, ui.Choice{Key: "d", Label: "Push, and open it as a draft", Pick: pushing(true)},
			ui.Choice{Key: "b", Label: "Read its description first", Pick: func() tea.Cmd {
				return f.readAbove(p, text.Line(plan.Title), f.Text.Span(plan.Body))
			}})
		return ""
	})
}

func (f *flows) push(s *session, wish api.PullWish) tea.Cmd {
	return call(f.requests, s.host, "Pushing "+s.Name, api.OpenPull, wish, func(result api.PullResult) tea.Cmd {
		deed := "Opened"
		if result.Existed {
			deed = "Pushed to"
		}
		f.status.inform(text.Line(fmt.Sprintf("%s #%d: %s", deed, result.PullRequest.Number, result.PullRequest.URL)))
		return nil
	})
}

func (f *flows) sendFeedback(s *session) tea.Cmd {
	label := "Fetching the feedback for " + s.Name + s.host.suffix()
	if f.requests.has(label) {
		return nil
	}
	return call(f.requests, s.host, label, api.SendFeedback, s.ref(), func(receipt api.Receipt) tea.Cmd {
		f.status.inform(receiptText(fmt.Sprintf("the feedback on #%d", s.PullRequest.Number), s, receipt))
		return nil
	})
}
