package daemon

import (
	"cmp"

	"director/internal/api"
	"director/internal/terminals"
)

func (d *daemon) teamSpawn(c call, req api.TeamSpawnRequest) (api.Session, error) {
	return d.runs.SpawnWorker(c, c.caller, c.sandboxed(), req)
}

func (d *daemon) teamPrompt(c call, req api.PromptRequest) (api.Receipt, error) {
	s, err := d.ledger.Now().FindTeamMember(req.Session, c.caller)
	if err != nil {
		return api.Receipt{}, err
	}
	profile := d.settings.Agents().Of(cmp.Or(s.Process.Guest, s.Program.Agent))
	return d.terminals.Prompt(c, c.caller, api.PromptRequest{Session: string(s.ID), Text: terminals.OnlyPrompt(profile, req.Text)})
}

// teamStop hands the session's own Workers to the caller, so that none falls to the person.
func (d *daemon) teamStop(c call, req api.TeamStopRequest) (api.Session, error) {
	s, err := d.ledger.Now().FindTeamMember(req.Session, c.caller)
	if err != nil {
		return api.Session{}, err
	}
	return d.stopSession(c, api.StopRequest{Session: string(s.ID), Reason: req.Reason, Heir: string(c.caller)})
}
