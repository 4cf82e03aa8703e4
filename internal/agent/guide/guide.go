// Package guide tells an agent, in few words, its place in the fleet and the commands that go with it.
package guide

import (
	"slices"
	"strings"
	"sync"
	"text/template"

	"director/assets"
	"director/fleet"
)

var form = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(assets.Files, "guide.md")) })

type facts struct {
	*fleet.Session
	Role                 fleet.Role
	Supervisor           *fleet.Session
	Mission              *mission
	MayApprove, Escalate bool
	Agents               string
}

// For is the guide of a session that is in the fleet. It names the agents that the session may spawn.
func For(f *fleet.Fleet, id fleet.SessionID, agents []string) (string, error) {
	s := f.Sessions[id]
	about := facts{Session: s, Role: f.Resolve()[id].Role, MayApprove: f.Policy.MayApprove, Escalate: f.Policy.Escalate, Agents: strings.Join(agents, "|")}
	if supervisor := f.Sessions[s.Supervisor]; supervisor != nil && supervisor.Live() {
		about.Supervisor = supervisor
	}
	if m := f.Missions[s.Mission]; m != nil && m.State == fleet.Active {
		about.Mission = missionFor(f, m, id)
	}
	var guide strings.Builder
	err := form().Execute(&guide, about)
	return guide.String(), err
}

// Forked reports whether the session began with a copy of another's conversation.
func (f facts) Forked() bool {
	return f.Program.Inherited != "" && f.Program.Inherited != f.Program.Conversation && !slices.Contains(f.Program.Earlier, f.Program.Inherited)
}
