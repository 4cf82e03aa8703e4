// Package api is what the daemon and its clients say to each other, and the client that says it.
//
// The JSON of these types is also what the commands print, so a field is never renamed or dropped.
package api

import (
	"cmp"
	"time"

	"director/fleet"
)

// Session is a session as every client sees it. The daemon compares two with ==.
type Session struct {
	ID     fleet.SessionID `json:"id"`
	Number int             `json:"number"`
	Name   string          `json:"name"`
	// Gist is that of its first prompt, if it was given no name. It is shown in place of the name, and either finds the session.
	Gist  string          `json:"gist"`
	Agent fleet.AgentName `json:"agent"`
	// Model is the one that was chosen for it, or null for the agent's own choice.
	Model fleet.Model `json:"model"`
	Dir   string      `json:"dir"`
	PID   int         `json:"pid"`
	// TmuxPID is the server that has its terminal, until it ends.
	TmuxPID PID `json:"tmux_pid"`

	State     fleet.State  `json:"state"`
	BlockedOn fleet.Dialog `json:"blocked_on"`
	Detail    string       `json:"detail"`
	Since     time.Time    `json:"since"`
	ExitCode  *int         `json:"exit_code"`
	// Lost is a session that a reboot took, and that `director restore` would bring back.
	Lost bool `json:"lost"`
	// CutOff is an agent whose turn ended with its process, and that has not been told to go on.
	CutOff  bool          `json:"cut_off"`
	Service bool          `json:"service"`
	Trouble fleet.Trouble `json:"trouble"`
	// PausedBy is what keeps it from starting a turn, and ResumesAt when that ends. A budget has no end.
	PausedBy  fleet.PauseCause `json:"paused_by"`
	ResumesAt NullTime         `json:"resumes_at"`
	// Background counts the jobs that outlive its turn.
	Background int `json:"background"`
	// Raised is what it has said that it needs, until that has had a reply.
	Raised string `json:"raised"`

	Role            fleet.Role      `json:"role"`
	DeclaredRole    fleet.Role      `json:"declared_role"`
	DerivedRole     fleet.Role      `json:"derived_role"`
	Badge           string          `json:"badge"`
	Attention       fleet.Attention `json:"attention"`
	Unattended      bool            `json:"unattended"`
	Orphaned        bool            `json:"orphaned"`
	Explanation     string          `json:"explanation"`
	AttentionReason string          `json:"attention_reason"`
	// These are as in fleet.Standing.
	OnBehalfOf fleet.SessionIDs `json:"on_behalf_of"`
	Need       fleet.Need       `json:"need"`
	NeedSince  NullTime         `json:"need_since"`
	HoldsUp    int              `json:"holds_up"`
	// Notifies is known only inside the daemon.
	Notifies bool `json:"-"`

	Supervisor fleet.SessionID `json:"supervisor"`
	Parent     fleet.SessionID `json:"parent"`
	Mission    fleet.MissionID `json:"mission"`

	Unread int `json:"unread"`
	// WakeLimited means that the mail stays unread because the session has been woken too often.
	WakeLimited bool `json:"wake_limited"`
	// Queued counts the prompts that wait for their turn.
	Queued int `json:"queued"`
	// QueueReason says what keeps them waiting, and QueueStuck that this may last until somebody acts.
	QueueReason string `json:"queue_reason"`
	QueueStuck  bool   `json:"queue_stuck"`
	// Settled is what `session wait` waits for.
	Settled bool `json:"settled"`
	Snoozed bool `json:"snoozed"`
	// SnoozedUntil is zero, and left out, for a snooze that only the next turn ends.
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`

	Usage Consumption `json:"usage"`
	// LastModel is the one that gave its last answer.
	LastModel         fleet.Model `json:"last_model"`
	ContextNearlyFull bool        `json:"context_nearly_full"`
	// Successor is the session that has taken its place.
	Successor fleet.SessionID `json:"successor"`

	Work
}

// Title is what a person sees the session as.
func (s *Session) Title() string { return cmp.Or(s.Gist, s.Name) }

// Landed reports whether the session's work has landed, and it has been at rest since.
func (s *Session) Landed() bool {
	rests := s.Attention == fleet.AttentionSnoozed && s.SnoozedUntil.IsZero() && s.State != fleet.Working && s.State != fleet.Blocked
	return rests && (s.Landing == fleet.LandingDone || s.RunState == fleet.Landed && s.Seat == fleet.Author && s.FilesChanged == 0)
}

// SessionRef names a session in any way that a person can.
type SessionRef struct {
	Session string `json:"session"`
}

// SpawnRequest asks for a session. Supervisor and Mission are references, "none", or empty for
// the default.
type SpawnRequest struct {
	Dir   string          `json:"dir"`
	Name  string          `json:"name,omitempty"`
	Agent fleet.AgentName `json:"agent,omitempty"`
	Model fleet.Model     `json:"model,omitempty"`
	// Args is added to the agent's arguments. With no agent, it is the whole command.
	Args       []string   `json:"args,omitempty"`
	Prompt     string     `json:"prompt,omitempty"`
	Role       fleet.Role `json:"role,omitempty"`
	Supervisor string     `json:"supervisor,omitempty"`
	Mission    string     `json:"mission,omitempty"`
	// Service is a command that is never red for being quiet.
	Service bool `json:"service,omitempty"`
	WorktreeWish
	// Size is a wish for the terminal's first size. It is never made too small to use.
	Size Size `json:"size,omitzero"`
	// Env is the caller's environment, which the session starts from.
	Env []string `json:"env"`
}

// Size is a terminal's size in cells.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// SessionChange alters the fields that are set, all of them or none.
type SessionChange struct {
	Session string  `json:"session"`
	Name    *string `json:"name,omitempty"`
	// Role is a role or "none".
	Role *string `json:"role,omitempty"`
	// Supervisor is a session reference or "none".
	Supervisor *string `json:"supervisor,omitempty"`
	// Mission is a mission reference, or "none" or empty to detach.
	Mission *string `json:"mission,omitempty"`
	// WithChildren moves all who answer to the session, directly or not, to that mission too.
	WithChildren bool `json:"with_children,omitempty"`
	// Heir is a session reference or "none", to which the session's direct reports are handed.
	Heir *string `json:"heir,omitempty"`
	// Snoozed starts or ends a snooze, which lasts SnoozeMinutes if that is set.
	Snoozed       *bool   `json:"snoozed,omitempty"`
	SnoozeMinutes float64 `json:"snooze_minutes,omitempty"`
}

// StopRequest ends a session's process tree.
type StopRequest struct {
	Session string `json:"session"`
	Reason  string `json:"reason,omitempty"`
	// Team stops all who answer to the session too, directly or not.
	Team bool `json:"team,omitempty"`
	// Heir is a session reference or "none", to which the session's direct reports are handed first.
	Heir string `json:"heir,omitempty"`
}

// RestartRequest launches a session's program again, in the caller's environment.
type RestartRequest struct {
	Session string `json:"session"`
	Size    Size   `json:"size,omitzero"`
	// Fresh starts a new conversation.
	Fresh bool `json:"fresh,omitempty"`
	// Continue tells an agent whose turn was cut off to go on.
	Continue bool     `json:"continue,omitempty"`
	Env      []string `json:"env"`
}

// BufferRequest asks for a session's screen, with up to History lines of scrollback above it.
type BufferRequest struct {
	Session string `json:"session"`
	History int    `json:"history,omitempty"`
}

// Screen is a session's terminal, or the last of it once the session has ended.
type Screen struct {
	// Lines hold text and colour (SGR) sequences, and nothing else. Each line opens the colours
	// that it needs and closes them at its end. Empty lines at the bottom are left out.
	Lines []string `json:"lines"`
}

// Terminal says where tmux keeps a live session's terminal.
type Terminal struct {
	Socket string `json:"socket"`
	Target string `json:"target"`
	// PID is the terminal's program, and TmuxPID its server.
	PID     PID `json:"pid"`
	TmuxPID PID `json:"tmux_pid"`
}

// Environment is the caller's environment, for answers that depend on its PATH.
type Environment struct {
	Env []string `json:"env"`
}

// Agent is a kind of program that Director can launch.
type Agent struct {
	Name  fleet.AgentName `json:"name"`
	Title string          `json:"title"`
	// Path is where the caller's PATH finds it, or empty.
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
	Default   bool   `json:"default"`
	// Tested is the version that its profile was tried on, or empty.
	Tested string `json:"tested"`
	// Lacks says why, for each thing that Director cannot do with it, such as "fork", "model" or "transcript".
	Lacks map[Ability]string `json:"lacks"`
}

// Ability is something that Director can do with most agents.
type Ability string

// The abilities that a command is refused without. A profile may name others that its agent lacks.
const (
	CanResume    Ability = "resume"
	CanFork      Ability = "fork"
	CanPickModel Ability = "model"
	// CanSwitchModel is that of giving a conversation another model as it is resumed.
	CanSwitchModel Ability = "model-on-import"
	// CanTakeLongPrompts is that of taking a long paste as one prompt.
	CanTakeLongPrompts Ability = "long-prompts"
	CanTranscribe      Ability = "transcript"
)

// RaiseRequest says that the caller needs whoever it answers to.
type RaiseRequest struct {
	Text string `json:"text"`
}

// Output is the whole of a session's last answer.
type Output struct {
	Session fleet.SessionID `json:"session"`
	Text    string          `json:"text"`
}
