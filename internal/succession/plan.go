package succession

import (
	"cmp"
	"fmt"

	"director/fleet"
	"director/internal/api"
)

// plan says how the successor is started, and refuses what is known to fail before a note is paid for.
// Only the same agent keeps the model and the arguments.
func (m *Successions) plan(old *fleet.Session, req api.SuccessionRequest) (api.SpawnRequest, error) {
	program := old.Program
	spawn := api.SpawnRequest{Agent: cmp.Or(req.Agent, program.ConversationAgent()), Model: req.Model, Dir: program.Dir, Size: req.Size, Env: req.Env}
	if spawn.Agent == program.Agent {
		spawn.Model, spawn.Args = cmp.Or(req.Model, program.Model), m.settings.Agents().Of(spawn.Agent).FreshArguments(program.Args)
	}
	profile, err := m.settings.Profile(spawn)
	if err != nil {
		return spawn, err
	} else if !profile.IsAgent() {
		return spawn, fmt.Errorf("a successor must be an agent, and %q is none: name one with --agent", profile.Name)
	} else if err := profile.CheckInstalled(spawn.Env, spawn.Dir); err != nil {
		return spawn, err
	}
	for _, p := range m.ledger.Now().Queued(old.ID) {
		if err := profile.CheckTyped(p.Text); err != nil {
			return spawn, fmt.Errorf("a queued prompt cannot go to the successor: %w", err)
		}
	}
	return spawn, nil
}
