package daemon

import (
	"net/http"

	"director/fleet"
	"director/internal/api"
)

func (d *daemon) routes() http.Handler {
	m := mux{http.NewServeMux(), d}
	answer(m, api.Status, d.status)
	answer(m, api.Fleet, d.fleet)
	accept(m, api.Listing, d.list)
	stream(m, api.Updates, d.updates)
	stream(m, api.Alerts, d.followAlerts)
	answer(m, api.Decline, d.decline)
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

	answer(m, api.Restart, d.restartSession)
	stream(m, api.Restores, d.restore)
	answer(m, api.Prompt, d.prompt)
	answer(m, api.Unqueue, d.unqueue)
	answer(m, api.ShowDialog, d.showDialog)
	answer(m, api.Answer, d.answerDialog)
	answer(m, api.Interrupt, d.interrupt)
	answer(m, api.ShowGuide, d.showGuide)

	answer(m, api.Report, d.report)
	answer(m, api.Send, d.send)
	answer(m, api.ReadInbox, d.readInbox)

	answer(m, api.CreateMission, d.createMission)
	answer(m, api.ShowMission, d.showMission)
	answer(m, api.ChangeMission, d.changeMission)
	answer(m, api.AddTask, d.addTask)
	answer(m, api.ChangeTask, d.changeTask)

	answer(m, api.AddHost, d.addHost)
	answer(m, api.RemoveHost, d.removeHost)
	answer(m, api.ListHosts, d.listHosts)
	stream(m, api.HostUpdates, d.hostUpdates)

	answer(m, api.ShowChanges, d.showChanges)
	answer(m, api.ListWorktrees, d.listWorktrees)
	answer(m, api.RemoveWorktree, d.removeWorktree)
	answer(m, api.Trust, d.trust)

	answer(m, api.ListWorkflows, d.listWorkflows)
	answer(m, api.ShowWorkflow, d.showWorkflow)
	answer(m, api.StartRun, d.startRun)
	answer(m, api.ListRuns, d.listRuns)
	answer(m, api.ShowRun, d.showRun)
	answer(m, api.Submit, d.submitRun)
	answer(m, api.Approve, d.judge(fleet.Approve))
	answer(m, api.Reject, d.judge(fleet.Reject))
	answer(m, api.Land, d.land)
	answer(m, api.CancelRun, d.cancelRun)
	return m
}
