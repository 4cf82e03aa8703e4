package tui

import (
	"fmt"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

func needYou(n int) string {
	if n == 1 {
		return " needs you"
	}
	return " need you"
}

// redCount is empty if no session needs the person.
func redCount(t *ui.Theme, tally api.Tally) ui.Line {
	if tally.NeedsYou == 0 {
		return nil
	}
	count := attentionStyleOf(t, fleet.NeedsYou).count(tally.NeedsYou, needYou(tally.NeedsYou))
	return ui.Line{count.Ink.Bold().Span(count.Text)}
}

// otherCounts is the crashed, working, leading, paused and slate sessions, with words or as bare numbers.
func otherCounts(t *ui.Theme, tally api.Tally, withWords bool) ui.Line {
	// No agent will resolve these two kinds of slate, so they are also counted apart.
	var kinds []string
	if tally.Approvals > 0 {
		kinds = append(kinds, ui.Plural(tally.Approvals, "approval"))
	}
	if tally.Unattended > 0 {
		kinds = append(kinds, fmt.Sprintf("%d unattended", tally.Unattended))
	}
	subAgents, unresolved := strings.TrimLeft(ui.Plural(tally.SubAgents, "sub-agent"), "0123456789"), ""
	if len(kinds) > 0 {
		subAgents += " (" + strings.Join(kinds, ", ") + ")"
		unresolved = fmt.Sprintf("(%d)", min(tally.Approvals+tally.Unattended, tally.SubAgents))
	}
	var counts ui.Line
	add := func(attention fleet.Attention, n int, long, short string) {
		switch {
		case n == 0:
		case withWords:
			counts = counts.Add(ui.Gap(3), attentionStyleOf(t, attention).count(n, long))
		default:
			counts = counts.Add(ui.Gap(2), attentionStyleOf(t, attention).count(n, short))
		}
	}
	add(fleet.AttentionCrashed, tally.Crashed, " crashed", "")
	add(fleet.AttentionWorking, tally.Working, " working", "")
	add(fleet.Leading, tally.Leading, " leading", "")
	add(fleet.AttentionPaused, tally.Paused, " paused", "")
	add(fleet.SubAgent, tally.SubAgents, subAgents, unresolved)
	return counts
}
