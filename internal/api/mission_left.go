package api

import (
	"fmt"
	"strings"

	"director/fleet"
)

// WorkLeft says what completing the mission would leave behind, as in "2 open tasks and 1 session at work".
// It is empty if that is nothing. A session that waits for an approval is in the middle of its work.
func (m Mission) WorkLeft(sessions []Session) string {
	var open, working int
	for _, t := range m.Tasks {
		if t.State != fleet.Done {
			open++
		}
	}
	for _, s := range sessions {
		if s.Mission == m.ID && !s.Service && (s.State == fleet.Working || s.State == fleet.Blocked) {
			working++
		}
	}
	var parts []string
	add := func(n int, one, many string) {
		if n == 1 {
			parts = append(parts, "1 "+one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", n, many))
		}
	}
	add(open, "open task", "open tasks")
	add(working, "session at work", "sessions at work")
	return strings.Join(parts, " and ")
}
