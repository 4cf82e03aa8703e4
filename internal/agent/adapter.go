package agent

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/conversation"
	"director/internal/system/proc"
)

// AdapterName picks the code that knows an agent's own files and channels.
type AdapterName string

// adapter is what a profile's data cannot say about an agent. None ever writes to the agent's
// settings. Each is adapter_NAME.go, which adds itself to adapters.
type adapter interface {
	// folder is where the agent keeps its settings and conversations.
	folder(env Env) string
	// equip gives a launch its guide, its hooks and the commands that it may run unasked.
	equip(e *equipment) error
	// resumable reports whether the agent has kept the conversation. None keeps an empty one.
	resumable(folder, conversation string) bool
	// logs lists the conversations whose ids begin as given. The start is safe in a pattern, and may be empty.
	logs(folder, start string) ([]conversation.Log, error)
	// follow returns the adapter's own state for one launch.
	follow(l launched) follower
}

// openReporter is an adapter whose agent shows which conversations a process has open. For others, that is guessed.
type openReporter interface {
	openIn(folder string, process proc.Process) []string
}

// copier is an adapter whose agent forks by resuming a copy. It returns the id that the copy will have.
type copier interface {
	copy(e *equipment) (string, error)
}

// follower reads and wakes one launch. Only wake may be called concurrently with the others.
type follower interface {
	// read gives what the agent's files say now.
	read(seen Seen) Account
	// files lists those outside the desk that can change with no output.
	files() []string
	// wake starts a turn without typing, and reports whether it could.
	wake(ctx context.Context, conversation, message string) bool
}

var adapters = map[AdapterName]adapter{}

// HookCommands are the hidden commands that agents' hooks run, by name. Each is given the launch's
// desk, and the hook's standard input.
var HookCommands = map[string]func(desk.Desk, io.Reader) error{}

func checkAdapter(name AdapterName) error {
	if name != "" && adapters[name] == nil {
		return fmt.Errorf("there is no adapter %q: use one of %v", name, slices.Sorted(maps.Keys(adapters)))
	}
	return nil
}

// launched is what is known of a running launch. Embedded in a follower, it stands for an agent
// with no files to watch and no channel to be woken by.
type launched struct {
	launchRecord
	desk desk.Desk
	pid  int
}

func (launched) files() []string { return nil }

func (launched) wake(context.Context, string, string) bool { return false }

// Account is what an agent's own files say.
type Account struct {
	// Notes are its best word, which came by Source.
	desk.Notes
	Source fleet.Source
	// Hooks are a lesser word, which misses some changes.
	Hooks desk.Notes
	// Loading means that the agent only looks ready.
	Loading bool
	// EndDue means that the agent writes down how this turn ends, and that is still to be read.
	EndDue bool
	// Logged is when the conversation last grew, for an agent that looks as busy with its own commands as with
	// a turn. It is zero for others.
	Logged time.Time
	// Retrying means that the turn goes on, though the last thing that it logged is an error.
	Retrying bool
}

// Seen is what other signals have shown, which helps to find the agent's files.
type Seen struct {
	Conversation string
	Title        string
	Lines        []string
	// TurnBegan is when the latest turn did, and Idle that it seems to be over.
	TurnBegan time.Time
	Idle      bool
	Starting  bool
}
