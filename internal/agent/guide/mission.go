package guide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/text"
)

// What a session is told of its mission, in bytes. Claude Code takes 10,000 characters from a hook, for the whole guide.
const (
	maxWhy       = 1500
	maxDecisions = 3000
	maxDecision  = 1000
	maxTasks     = 1500
)

// mission is as much of one as a guide has room for. Cut says what is missing.
type mission struct {
	Name, Why, Cut   string
	Decisions, Tasks []string
}

// missionFor keeps the newest decisions, and the reader's own tasks before the others.
func missionFor(f *fleet.Fleet, m *fleet.Mission, reader fleet.SessionID) *mission {
	var decisions, own, others, cuts []string
	shorten := func(s string, limit int, what string) string {
		if s = text.Line(s); len(s) <= limit {
			return s
		}
		cuts = append(cuts, what)
		return strings.ToValidUTF8(s[:limit-len("…")], "") + "…"
	}
	fit := func(lines []string, room int, what string) []string {
		for i, line := range lines {
			if room -= len("\n- " + line); room < 0 {
				cuts = append(cuts, fmt.Sprintf("%d of the %s", len(lines)-i, what))
				return lines[:i]
			}
		}
		return lines
	}
	why := shorten(m.Why, maxWhy, "the end of the why")
	for _, d := range slices.Backward(m.Decisions) {
		decisions = append(decisions, shorten(cmp.Or(d.Name, "The person")+": "+d.Text, maxDecision, "the ends of long decisions"))
	}
	for _, t := range m.Tasks {
		switch s := f.Sessions[t.Assignee]; {
		case t.State == fleet.Done:
		case s == nil:
			others = append(others, fmt.Sprintf("%d. %s (%s)", t.Number, t.Title, t.State))
		case s.ID == reader:
			own = append(own, fmt.Sprintf("%d. %s (%s, yours)", t.Number, t.Title, t.State))
		default:
			others = append(others, fmt.Sprintf("%d. %s (%s, session %d's)", t.Number, t.Title, t.State, s.Number))
		}
	}
	decisions, tasks := fit(decisions, maxDecisions, "older decisions"), fit(append(own, others...), maxTasks, "open tasks")
	slices.Reverse(decisions)
	return &mission{Name: m.Name, Why: why, Decisions: decisions, Tasks: tasks, Cut: strings.Join(slices.Compact(cuts), ", ")}
}
