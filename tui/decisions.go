package tui

import (
	"cmp"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

func (f *flows) recordDecision(m *mission) tea.Cmd {
	editor := f.NewReplyEditor("Decide for "+m.Name, "what is settled, and why", func(decision string) tea.Cmd {
		if strings.TrimSpace(decision) == "" {
			return nil
		}
		return call(f.requests, m.host, "Changing "+m.Name, api.Decide, api.DecisionRequest{Mission: string(m.ID), Text: decision}, func(api.Mission) tea.Cmd {
			f.status.inform("The decision is recorded.")
			return nil
		})
	})
	editor.Verb, editor.Note = "record", f.Muted.Span("Each new session on the mission is told of it.")
	editor.Topic = "decision " + string(m.ID)
	return f.open(editor)
}

func (f *flows) showDecisions(m *mission) tea.Cmd {
	events := make([]event, len(m.Decisions))
	for i, d := range m.Decisions {
		events[i] = event{at: d.At, who: d.Name, what: "decided", text: d.Text}
	}
	return f.showEvents("Decisions of "+m.Name, events)
}

// drawDecisions draws a heading, and as many of the latest decisions as fit, one on each row.
func (rd renderer) drawDecisions(g grid.Grid, all []api.Decision) {
	earlier := max(len(all)-g.Height()+1, 0)
	if earlier >= len(all) {
		return
	}
	heading := g
	if earlier > 0 {
		heading = ui.WriteRight(g, rd.Faint.Span(fmt.Sprintf("%d earlier", earlier)))
	}
	ui.Write(heading, rd.Faint.Span("Decided"))
	for y, d := range all[earlier:] {
		drawItem(g.Row(y+1), rd.Faint.Span("•"), rd.Muted.Span(text.Line(text.Clip(d.Text, 2*maxCardWidth))), rd.Faint.Span(cmp.Or(d.Name, "you")))
	}
}
