package fleet

import (
	"fmt"
	"time"
)

// SessionID names a session for good. The empty id is "no session".
type SessionID string

// AgentName names the profile that a session was launched with.
type AgentName string

// Session is one program in its own terminal. The tags are the stored format.
type Session struct {
	ID      SessionID `json:"id"`
	Number  int       `json:"number"`
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
	// Unnamed means that Name is a default. Gist is then that of its first prompt, once it has had one.
	Unnamed bool   `json:"unnamed,omitempty"`
	Gist    string `json:"gist,omitempty"`

	Supervisor SessionID `json:"supervisor,omitempty"`
	Parent     SessionID `json:"parent,omitempty"`
	Mission    MissionID `json:"mission,omitempty"`
	Declared   Role      `json:"declared,omitempty"`
	// Depth counts the spawns by sessions that lie between this one and a person.
	Depth int `json:"depth,omitempty"`

	Run  RunID `json:"run,omitempty"`
	Seat Seat  `json:"seat,omitempty"`
	// Worktree is the one that was made for it.
	Worktree WorktreeID `json:"worktree,omitempty"`
	Changes  Changes    `json:"changes,omitzero"`
	Update   BaseUpdate `json:"update,omitzero"`

	Program Program `json:"program"`
	Process Process `json:"process"`

	Status
	Since    time.Time `json:"since"`
	ExitCode *int      `json:"exit_code,omitempty"`

	Turn
	Stop
	Pause Pause `json:"pause,omitzero"`
	Hold  Hold  `json:"hold,omitzero"`
	Raise Raise `json:"raise,omitzero"`

	Usage   Usage     `json:"usage,omitzero"`
	Context Context   `json:"context,omitzero"`
	Account AccountID `json:"account,omitempty"`

	Succession Succession `json:"succession,omitzero"`
	// Successor has taken its place.
	Successor SessionID `json:"successor,omitempty"`

	// Service is a program that is meant to run and be quiet, such as a server.
	Service bool `json:"service,omitempty"`
	// Lost is a session that ended with its machine or its tmux server, and so can be restored.
	Lost bool `json:"lost,omitempty"`

	Snoozed      bool      `json:"snoozed,omitempty"`
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
}

// Program is what a session runs. It has no environment, because environments hold secrets.
type Program struct {
	Agent AgentName `json:"agent"`
	Model Model     `json:"model,omitempty"`
	Args  []string  `json:"args,omitempty"`
	Dir   string    `json:"dir"`
	// Conversation is the agent's own id for what it would resume.
	Conversation string `json:"conversation,omitempty"`
	// Inherited is the conversation that the session was given: its own if it was imported, and
	// otherwise the one that it is a fork of.
	Inherited string `json:"inherited,omitempty"`
	// Earlier are the conversations that it has left, as by /clear.
	Earlier []string `json:"earlier,omitempty"`
	// Unused means that the conversation has had no turn, so that nothing is lost without it.
	Unused bool `json:"unused,omitempty"`
	// Guest is the agent whose conversation that is, if a shell or a command started it.
	Guest AgentName `json:"guest,omitempty"`
	// Folders are the variables that say where the agent keeps its files, each as NAME=value.
	Folders []string `json:"folders,omitempty"`
}

// LaunchID tells one run of a session's program from the next.
type LaunchID string

// Process is the latest run of a session's program.
type Process struct {
	Launch LaunchID `json:"launch"`
	PID    int      `json:"pid"`
	// Birth tells the process from a later one that is given the same PID.
	Birth string `json:"birth"`
	// TmuxPID and TmuxBirth are the server that has its terminal.
	TmuxPID   int    `json:"tmux_pid,omitempty"`
	TmuxBirth string `json:"tmux_birth,omitempty"`
	// Reported restates what the program has said of its state, since it will not say it again.
	Reported string `json:"reported,omitempty"`
	// Guest is the agent that has the terminal of a shell or a command now.
	Guest AgentName `json:"guest,omitempty"`
	// Agent means that the program itself is an agent, and no shell or command.
	Agent bool `json:"agent,omitempty"`
	// TeamCommands means that it was launched to run those unasked.
	TeamCommands bool `json:"team_commands,omitempty"`
}

// IsAgent reports whether an agent has the session's terminal, so that Director can wake it.
func (s *Session) IsAgent() bool { return s.Process.Agent || s.Process.Guest != "" }

// Live reports whether the session's process has not ended.
func (s *Session) Live() bool { return !s.State.Ended() }

// String names the session in a message.
func (s *Session) String() string { return fmt.Sprintf("%q (%d)", s.Title(), s.Number) }

// Rename gives a session a new name. Names need not be unique.
func (f *Fleet) Rename(id SessionID, name string) error {
	name, err := checkName("session name", name)
	if err != nil {
		return err
	}
	s := edit(f.Sessions, id)
	s.Name, s.Unnamed, s.Gist = name, false, ""
	return nil
}

// Remove drops an ended session, and the links to it that mean something only while it exists.
func (f *Fleet) Remove(id SessionID) error {
	if s := f.Sessions[id]; s.Live() {
		return fmt.Errorf("session %s is still running: stop it first", s)
	}
	f.Forget(id)
	return nil
}

// Forget drops a session in any state, and tells nobody. It is for one whose program never started.
func (f *Fleet) Forget(id SessionID) {
	delete(f.Sessions, id)
	delete(f.Inboxes, id)
	delete(f.Queues, id)
	delete(f.Meters, MeterID(id))
	for _, s := range f.Sessions {
		if s.Supervisor == id {
			edit(f.Sessions, s.ID).Supervisor = ""
		}
	}
}
