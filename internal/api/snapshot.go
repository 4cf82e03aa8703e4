package api

import "director/fleet"

// Snapshot is the whole fleet at one instant: sessions by number, missions by age.
// A session on a removed mission is shown as being on none.
type Snapshot struct {
	Sessions []Session `json:"sessions"`
	Missions []Mission `json:"missions"`
	// Runs are those that are still under way, by age.
	Runs []Run `json:"runs"`
	// Landings are those in a queue, in order.
	Landings []Landing `json:"landings"`
	Spending Spending  `json:"spending"`
	// Warnings are sentences about the daemon's own troubles, which the person should see.
	Warnings []string `json:"warnings"`
}

// Tally is the fleet's counts.
type Tally struct {
	NeedsYou  int `json:"needs_you"`
	Working   int `json:"working"`
	SubAgents int `json:"sub_agents"`
	// Approvals and Unattended are the sub-agents that no agent will deal with.
	Approvals  int `json:"approvals"`
	Unattended int `json:"unattended"`
	Ready      int `json:"ready"`
	Snoozed    int `json:"snoozed"`
	Exited     int `json:"exited"`
	Crashed    int `json:"crashed"`
	Leading    int `json:"leading"`
	Paused     int `json:"paused"`
}

// Plus is the counts of two fleets together.
func (t Tally) Plus(u Tally) Tally {
	return Tally{
		t.NeedsYou + u.NeedsYou, t.Working + u.Working, t.SubAgents + u.SubAgents, t.Approvals + u.Approvals,
		t.Unattended + u.Unattended, t.Ready + u.Ready, t.Snoozed + u.Snoozed, t.Exited + u.Exited, t.Crashed + u.Crashed,
		t.Leading + u.Leading, t.Paused + u.Paused,
	}
}

// Count tallies sessions by attention.
func Count(sessions []Session) Tally {
	var t Tally
	for i := range sessions {
		t.Add(&sessions[i])
	}
	return t
}

// Add counts one more session.
func (t *Tally) Add(s *Session) {
	switch s.Attention {
	case fleet.NeedsYou:
		t.NeedsYou++
	case fleet.AttentionWorking:
		t.Working++
	case fleet.AttentionReady:
		t.Ready++
	case fleet.AttentionSnoozed:
		t.Snoozed++
	case fleet.AttentionExited:
		t.Exited++
	case fleet.AttentionCrashed:
		t.Crashed++
	case fleet.Leading:
		t.Leading++
	case fleet.AttentionPaused:
		t.Paused++
	case fleet.SubAgent:
		t.SubAgents++
		if s.BlockedOn == fleet.Permission {
			t.Approvals++
		}
		if s.Unattended {
			t.Unattended++
		}
	}
}
