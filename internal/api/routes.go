package api

const (
	// anySession leaves out only an agent that is in its sandbox.
	anySession = Sessions | OtherHosts
	anyone     = anySession | Sandboxes
)

// None is the request of a route that needs none.
type None struct{}

// The fleet as a whole.
var (
	Status = route[None, DaemonStatus]("/v1/daemon/status", Rules{Callers: anySession, ReadOnly: true})
	Fleet  = route[None, Snapshot]("/v1/fleet", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"session list", "session workers", "mission list"}})
	// Listing is Fleet for those who only print it. List reads it.
	Listing = declare("/v1/fleet/listing", Rules{Callers: anyone, ReadOnly: true})
	// Updates sends the fleet as it is, and then each change. Watch reads it.
	Updates = stream[None, Update]("/v1/fleet/updates", Rules{Callers: anySession, ReadOnly: true, Automatic: true, Unasked: []string{"session wait"}})
	// Alerts tells a dashboard of the sessions that turn red. While no client follows it, the daemon
	// tells the desktop. Its first item is empty.
	Alerts = stream[AlertRequest, Alert]("/v1/fleet/alerts", Rules{Callers: anySession, ReadOnly: true, Automatic: true})
	// Decline hands an alert back from a dashboard that nobody can see. Once all have, the desktop is told.
	Decline = route[Alert, None]("/v1/fleet/alerts/decline", Rules{Callers: anySession})
	// Restores relaunches every lost session, Supervisors first, and tells of each. Restore reads it.
	Restores   = stream[RestoreRequest, Restored]("/v1/fleet/restore", Rules{Callers: anySession})
	ShowDigest = route[DigestRequest, Digest]("/v1/fleet/digest", Rules{Callers: anyone, ReadOnly: true})
	ShowUsage  = route[UsageRequest, UsageReport]("/v1/fleet/usage", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"usage"}})
	ListAgents = route[Environment, []Agent]("/v1/agents", Rules{Callers: anySession, ReadOnly: true})
)

// Sessions.
var (
	Spawn         = route[SpawnRequest, Session]("/v1/session/spawn", Rules{Callers: anySession})
	ShowSession   = route[SessionRef, Session]("/v1/session/show", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"session show", "session whoami"}})
	ChangeSession = route[SessionChange, Session]("/v1/session/change", Rules{Callers: anySession, Unasked: []string{"mission attach"}})
	// Explain gives the evidence behind a session's state.
	Explain    = route[SessionRef, Explanation]("/v1/session/explain", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"session explain"}})
	ShowGuide  = route[SessionRef, Guide]("/v1/session/guide", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"session guide"}})
	ShowOutput = route[SessionRef, Output]("/v1/session/output", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"session output"}})
	Raise      = route[RaiseRequest, Session]("/v1/session/raise", Rules{Callers: anyone, Unasked: []string{"session raise"}})
	// Lower ends a raise with no reply.
	Lower = route[SessionRef, Session]("/v1/session/lower", Rules{Callers: Sessions | Sandboxes, Deed: "ends a raise"})
	// Fallout lists the Workers that would lose their slate if the session ended.
	Fallout = route[SessionRef, []Session]("/v1/session/fallout", Rules{Callers: anySession, ReadOnly: true})
	Stop    = route[StopRequest, Session]("/v1/session/stop", Rules{Callers: anySession})
	Restart = route[RestartRequest, Session]("/v1/session/restart", Rules{Callers: anySession})
	// Succeed answers with the successor, once that has started.
	Succeed = route[SuccessionRequest, Session]("/v1/session/succeed", Rules{Callers: anySession})
	Remove  = route[RemoveRequest, RemovedSession]("/v1/session/remove", Rules{Callers: anySession})
	// End is Stop and Remove for several sessions.
	End   = route[EndRequest, []Ended]("/v1/session/end", Rules{Callers: anySession})
	Prune = route[PruneRequest, Pruning]("/v1/session/prune", Rules{Callers: anySession})
)

// Sessions' terminals.
var (
	Buffer = route[BufferRequest, Screen]("/v1/session/buffer", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"session buffer"}})
	// Screens sends the screen as it is, and again whenever it has changed.
	Screens      = stream[SessionRef, Screen]("/v1/session/screens", Rules{Callers: anySession, ReadOnly: true, Automatic: true})
	FindTerminal = route[SessionRef, Terminal]("/v1/session/terminal", Rules{Callers: anySession, ReadOnly: true})
	Prompt       = route[PromptRequest, Receipt]("/v1/session/prompt", Rules{Callers: anySession})
	Unqueue      = route[SessionRef, TakenBack]("/v1/session/unqueue", Rules{Callers: anySession})
	Interrupt    = route[SessionRef, Session]("/v1/session/interrupt", Rules{Callers: anySession})
	ListPrompts  = route[SessionRef, []QueuedPrompt]("/v1/session/prompts", Rules{Callers: anySession, ReadOnly: true})
	// EditPrompt answers with the queue as it then is.
	EditPrompt = route[PromptChange, []QueuedPrompt]("/v1/session/prompts/edit", Rules{Callers: anySession})
	// TakePromptBack is Unqueue for one prompt. An older host would ignore a new field of Unqueue's, and drop them all.
	TakePromptBack = route[PromptRef, TakenBack]("/v1/session/prompts/cancel", Rules{Callers: anySession})
	// ShowDialog reads the dialog that a blocked session has open.
	ShowDialog = route[SessionRef, Dialog]("/v1/session/dialog", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"session dialog"}})
	// Answer needs no approval, because the daemon refuses an agent's answer to a permission.
	Answer = route[AnswerRequest, Session]("/v1/session/answer", Rules{Callers: Sessions, Deed: "answers a dialog", Unasked: []string{"session answer"}})
)

// Conversations, as the agents have logged them.
var (
	// ReadTranscript is open to a sandbox only for a session's present conversation.
	ReadTranscript = route[TranscriptRequest, Transcript]("/v1/conversation/read", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"session transcript"}})
	// Transcripts starts with an item that may be empty.
	Transcripts       = stream[FollowRequest, Transcript]("/v1/conversation/follow", Rules{Callers: anySession, ReadOnly: true, Automatic: true})
	ListConversations = route[ConversationsRequest, []Conversation]("/v1/conversation/list", Rules{Callers: anySession, ReadOnly: true})
	// Searches is read by Search.
	Searches = stream[SearchRequest, SearchProgress]("/v1/conversation/search", Rules{Callers: anySession, ReadOnly: true})
	Fork     = route[ForkRequest, Session]("/v1/session/fork", Rules{Callers: anySession})
	Import   = route[ImportRequest, Session]("/v1/session/import", Rules{Callers: anySession})
)

// A session's own team. These start, prompt and stop only agents below the caller, and take nothing
// from it that could be run.
var (
	TeamSpawn  = route[TeamSpawnRequest, Session]("/v1/team/spawn", Rules{Callers: anyone, Team: true, Unasked: []string{"team spawn"}})
	TeamPrompt = route[PromptRequest, Receipt]("/v1/team/prompt", Rules{Callers: anyone, Team: true, Unasked: []string{"team prompt"}})
	TeamStop   = route[TeamStopRequest, Session]("/v1/team/stop", Rules{Callers: anyone, Team: true, Unasked: []string{"team stop"}})
)

// Mail.
var (
	Report    = route[MailRequest, Mail]("/v1/mail/report", Rules{Callers: anyone, Unasked: []string{"session report"}})
	Send      = route[MailRequest, []Mail]("/v1/mail/send", Rules{Callers: anyone, Unasked: []string{"message send"}})
	ReadInbox = route[InboxRequest, []Mail]("/v1/mail/inbox", Rules{Callers: anyone, Unasked: []string{"message inbox"}})
)

// Missions and their tasks.
var (
	CreateMission = route[MissionRequest, Mission]("/v1/mission/create", Rules{Callers: anyone, Unasked: []string{"mission create"}})
	ShowMission   = route[MissionRef, Mission]("/v1/mission/show", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"mission show"}})
	ChangeMission = route[MissionChange, Mission]("/v1/mission/change", Rules{Callers: anyone, Unasked: []string{"mission complete"}})
	Decide        = route[DecisionRequest, Mission]("/v1/mission/decide", Rules{Callers: anyone, Unasked: []string{"mission decide"}})
	SetBudget     = route[BudgetRequest, Mission]("/v1/mission/budget", Rules{Deed: "sets a budget"})
	AddTask       = route[TaskRequest, Task]("/v1/task/add", Rules{Callers: anyone})
	ChangeTask    = route[TaskChange, Task]("/v1/task/change", Rules{Callers: anyone, Unasked: []string{"mission task"}})
	EditTask      = route[TaskEdit, Task]("/v1/task/edit", Rules{Callers: anyone})
)

// Worktrees and diffs.
var (
	ShowChanges    = route[ChangesRequest, Changes]("/v1/session/diff", Rules{Callers: anySession, ReadOnly: true})
	ListWorktrees  = route[None, []Worktree]("/v1/worktree/list", Rules{Callers: anySession, ReadOnly: true})
	ShowWorktree   = route[WorktreeRef, WorktreeDetail]("/v1/worktree/show", Rules{Callers: anySession, ReadOnly: true})
	RemoveWorktree = route[WorktreeRemoval, RemovedWorktree]("/v1/worktree/remove", Rules{Callers: anySession})
	ShowTrust      = route[TrustRequest, RepositoryTrust]("/v1/worktree/settings", Rules{Callers: Sessions, ReadOnly: true})
	// Trust is open to sessions so that they can revoke. The fleet lets only the person grant.
	Trust = route[TrustRequest, RepositoryTrust]("/v1/worktree/trust", Rules{Callers: Sessions, Deed: "trusts a repository"})
)

// From a worktree to its base.
var (
	PlanLanding = route[SessionRef, LandingPlan]("/v1/landing/plan", Rules{Callers: anySession, ReadOnly: true})
	// LandWork answers once each landing has ended.
	LandWork = route[LandWorkRequest, []Landing]("/v1/session/land", Rules{Deed: "lands work on their own branches"})
	TeamLand = route[TeamLandRequest, Landing]("/v1/team/land", Rules{Callers: anyone, Team: true, Unasked: []string{"team land"}})
	// ListLandings has those that have lately ended too.
	ListLandings  = route[None, []Landing]("/v1/landing/list", Rules{Callers: anyone, ReadOnly: true})
	CancelLanding = route[SessionRef, Landing]("/v1/landing/cancel", Rules{Callers: Sessions, Deed: "cancels a landing"})
	UpdateBase    = route[UpdateRequest, BaseUpdate]("/v1/session/update", Rules{Callers: anySession})
	Review        = route[ReviewRequest, Run]("/v1/session/review", Rules{Callers: anySession})
	FinishMission = route[FinishRequest, Finish]("/v1/mission/finish", Rules{Callers: anySession})
	OpenPull      = route[PullWish, PullResult]("/v1/session/pr", Rules{Deed: "opens a pull request"})
	// SendFeedback prompts a session with its pull request's failed checks and requests for changes.
	SendFeedback = route[SessionRef, Receipt]("/v1/session/pr/feedback", Rules{Deed: "passes on a pull request's feedback"})
)

// Workflows and their runs.
var (
	ListWorkflows = route[None, []Workflow]("/v1/workflow/list", Rules{Callers: anySession, ReadOnly: true})
	ShowWorkflow  = route[WorkflowRef, Workflow]("/v1/workflow/show", Rules{Callers: anySession, ReadOnly: true})
	StartRun      = route[RunRequest, Run]("/v1/run/start", Rules{Callers: anySession})
	ListRuns      = route[None, []Run]("/v1/run/list", Rules{Callers: anySession, ReadOnly: true})
	ShowRun       = route[RunRef, Run]("/v1/run/show", Rules{Callers: anyone, ReadOnly: true, Unasked: []string{"workflow runs"}})
	// Submit has a reviewer started, but only the one that the person chose for the run.
	Submit    = route[RunRef, Run]("/v1/run/submit", Rules{Callers: anyone, Unasked: []string{"workflow submit"}})
	Approve   = route[Judgement, Run]("/v1/run/approve", Rules{Callers: Sessions | Sandboxes, Deed: "judges a run", Unasked: []string{"workflow approve"}})
	Reject    = route[Judgement, Run]("/v1/run/reject", Rules{Callers: Sessions | Sandboxes, Deed: "judges a run", Unasked: []string{"workflow reject"}})
	Land      = route[LandRequest, Run]("/v1/run/land", Rules{Deed: "lands a run"})
	CancelRun = route[RunRef, Run]("/v1/run/cancel", Rules{Callers: anySession})
)

// Other machines.
var (
	AddHost    = route[HostRequest, Host]("/v1/host/add", Rules{Callers: anySession})
	RemoveHost = route[HostRequest, Host]("/v1/host/remove", Rules{Callers: anySession})
	ListHosts  = route[HostsRequest, []Host]("/v1/hosts", Rules{Callers: anySession, ReadOnly: true})
	// HostUpdates has every host in each of its items. WatchHosts reads it.
	HostUpdates = stream[None, []HostUpdate]("/v1/hosts/updates", Rules{Callers: anySession, ReadOnly: true})
	// RunCommand runs Director on a host, for the commands that are about a machine and not its fleet.
	RunCommand = route[Command, Outcome]("/v1/host/command", Rules{Callers: OtherHosts})
)
