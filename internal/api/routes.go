package api

// The daemon's routes. Each takes a POST with its request as JSON.
const (
	Status Route[None, DaemonStatus] = "/v1/daemon/status"

	Fleet      Route[None, Snapshot]       = "/v1/fleet"
	ListAgents Route[Environment, []Agent] = "/v1/agents"

	Spawn         Route[SpawnRequest, Session]  = "/v1/session/spawn"
	ShowSession   Route[SessionRef, Session]    = "/v1/session/show"
	ChangeSession Route[SessionChange, Session] = "/v1/session/change"
	Stop          Route[StopRequest, Session]   = "/v1/session/stop"
	Remove        Route[RemoveRequest, Session] = "/v1/session/remove"
	Buffer        Route[BufferRequest, Screen]  = "/v1/session/buffer"
	FindTerminal  Route[SessionRef, Terminal]   = "/v1/session/terminal"
	// Fallout lists the Workers that would lose their slate if the session ended.
	Fallout Route[SessionRef, []Session] = "/v1/session/fallout"

	Restart Route[RestartRequest, Session] = "/v1/session/restart"
	Prompt  Route[PromptRequest, Receipt]  = "/v1/session/prompt"
	Unqueue Route[SessionRef, Session]     = "/v1/session/unqueue"
	// ShowDialog reads the dialog that a blocked session has open.
	ShowDialog Route[SessionRef, Dialog]     = "/v1/session/dialog"
	Answer     Route[AnswerRequest, Session] = "/v1/session/answer"
	Interrupt  Route[SessionRef, Session]    = "/v1/session/interrupt"
	ShowGuide  Route[SessionRef, Guide]      = "/v1/session/guide"

	Report    Route[MailRequest, Mail]    = "/v1/mail/report"
	Send      Route[MailRequest, []Mail]  = "/v1/mail/send"
	ReadInbox Route[InboxRequest, []Mail] = "/v1/mail/inbox"

	CreateMission Route[MissionRequest, Mission] = "/v1/mission/create"
	ShowMission   Route[MissionRef, Mission]     = "/v1/mission/show"
	ChangeMission Route[MissionChange, Mission]  = "/v1/mission/change"
	AddTask       Route[TaskRequest, Task]       = "/v1/task/add"
	ChangeTask    Route[TaskChange, Task]        = "/v1/task/change"
)

// The daemon's streams. Each sends what is so now, and then each change.
const (
	Updates Stream[None, Update]       = "/v1/fleet/updates"
	Screens Stream[SessionRef, Screen] = "/v1/session/screens"
)

// None is the request of a route that needs none.
type None struct{}
