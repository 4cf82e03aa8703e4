package daemon

import (
	"net/http"

	"director/internal/api"
)

func (d *daemon) routes() http.Handler {
	m := mux{http.NewServeMux(), d}
	answer(m, api.Status, d.status)
	answer(m, api.Fleet, d.fleet)
	stream(m, api.Updates, d.updates)
	answer(m, api.ListAgents, d.listAgents)

	answer(m, api.Spawn, d.spawn)
	answer(m, api.ShowSession, d.showSession)
	answer(m, api.ChangeSession, d.changeSession)
	answer(m, api.Explain, d.explain)
	answer(m, api.Fallout, d.fallout)
	answer(m, api.Stop, d.stopSession)
	answer(m, api.Remove, d.removeSession)
	answer(m, api.Buffer, d.buffer)
	stream(m, api.Screens, d.screens)
	answer(m, api.FindTerminal, d.findTerminal)

	answer(m, api.CreateMission, d.createMission)
	answer(m, api.ShowMission, d.showMission)
	return m
}
