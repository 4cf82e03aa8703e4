package daemon

import (
	"context"
	"net/http"

	"director/fleet"
	"director/internal/api"
)

func (d *daemon) routes(stopping context.Context) *router {
	r := &router{local: http.NewServeMux(), hosts: d.hosts, ledger: d.ledger, settings: d.settings, refresh: d.refresh, stopping: stopping}
	answer(r, api.Status, d.status)
	answer(r, api.Fleet, d.fleet)
	accept(r, api.Listing, (&listing{ledger: d.ledger}).serve)
	stream(r, api.Updates, d.updates)
	stream(r, api.Alerts, d.followAlerts)
	answer(r, api.Decline, d.decline)
	answer(r, api.ShowDigest, d.digest)
	answer(r, api.ShowUsage, d.usageReport)
	answer(r, api.ListAgents, d.listAgents)

	answer(r, api.Spawn, d.spawn)
	answer(r, api.ShowSession, d.showSession)
	answer(r, api.ChangeSession, d.changeSession)
	answer(r, api.Explain, d.explain)
	answer(r, api.Fallout, d.fallout)
	answer(r, api.Stop, d.stopSession)
	answer(r, api.Remove, d.removeSession)
	answer(r, api.End, d.endSessions)
	answer(r, api.Prune, d.prune)
	answer(r, api.Buffer, d.buffer)
	stream(r, api.Screens, d.screens)
	answer(r, api.FindTerminal, d.findTerminal)

	answer(r, api.Restart, d.restartSession)
	answer(r, api.Succeed, d.succeed)
	stream(r, api.Restores, d.restore)
	answer(r, api.Prompt, d.prompt)
	answer(r, api.Unqueue, d.unqueue)
	answer(r, api.ListPrompts, d.listPrompts)
	answer(r, api.EditPrompt, d.editPrompt)
	answer(r, api.TakePromptBack, d.takeBack)
	answer(r, api.ShowDialog, d.showDialog)
	answer(r, api.Answer, d.answerDialog)
	answer(r, api.Interrupt, d.interrupt)
	answer(r, api.ShowGuide, d.showGuide)
	answer(r, api.ShowOutput, d.showOutput)

	answer(r, api.ReadTranscript, d.readTranscript)
	stream(r, api.Transcripts, d.transcripts)
	answer(r, api.ListConversations, d.listConversations)
	stream(r, api.Searches, d.search)
	answer(r, api.Fork, d.fork)
	answer(r, api.Import, d.importConversation)

	answer(r, api.TeamSpawn, d.teamSpawn)
	answer(r, api.TeamPrompt, d.teamPrompt)
	answer(r, api.TeamStop, d.teamStop)

	answer(r, api.Raise, d.raise)
	answer(r, api.Lower, d.lower)
	answer(r, api.Report, d.report)
	answer(r, api.Send, d.send)
	answer(r, api.ReadInbox, d.readInbox)

	answer(r, api.CreateMission, d.createMission)
	answer(r, api.ShowMission, d.showMission)
	answer(r, api.ChangeMission, d.changeMission)
	answer(r, api.SetBudget, d.setBudget)
	answer(r, api.Decide, d.decide)
	answer(r, api.AddTask, d.addTask)
	answer(r, api.ChangeTask, d.changeTask)
	answer(r, api.EditTask, d.editTask)

	answer(r, api.AddHost, d.addHost)
	answer(r, api.RemoveHost, d.removeHost)
	answer(r, api.ListHosts, d.listHosts)
	stream(r, api.HostUpdates, d.hostUpdates)

	answer(r, api.ShowChanges, d.showChanges)
	answer(r, api.ListWorktrees, d.listWorktrees)
	answer(r, api.ShowWorktree, d.showWorktree)
	answer(r, api.RemoveWorktree, d.removeWorktree)
	answer(r, api.ShowTrust, d.showTrust)
	answer(r, api.Trust, d.trust)

	answer(r, api.PlanLanding, d.planLanding)
	answer(r, api.LandWork, d.landWork)
	answer(r, api.TeamLand, d.teamLand)
	answer(r, api.ListLandings, d.listLandings)
	answer(r, api.CancelLanding, d.cancelLanding)
	answer(r, api.UpdateBase, d.updateBase)
	answer(r, api.Review, d.review)
	answer(r, api.FinishMission, d.finishMission)
	answer(r, api.OpenPull, d.openPull)
	answer(r, api.SendFeedback, d.sendFeedback)

	answer(r, api.ListWorkflows, d.listWorkflows)
	answer(r, api.ShowWorkflow, d.showWorkflow)
	answer(r, api.StartRun, d.startRun)
	answer(r, api.ListRuns, d.listRuns)
	answer(r, api.ShowRun, d.showRun)
	answer(r, api.Submit, d.submitRun)
	answer(r, api.Approve, d.judge(fleet.Approve))
	answer(r, api.Reject, d.judge(fleet.Reject))
	answer(r, api.Land, d.land)
	answer(r, api.CancelRun, d.cancelRun)
	return r
}
