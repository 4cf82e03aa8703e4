package api

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"director/fleet"
)

// Callers is a set of those who may call a route. The person always may.
type Callers uint8

// The callers.
const (
	// Sessions are the programs of this fleet.
	Sessions Callers = 1 << iota
	// Sandboxes are agents that reach the daemon through a letterbox. No route of theirs runs
	// a command that they choose, so Director is no way out of a sandbox.
	Sandboxes
	// OtherHosts are the sessions that this fleet does not know, such as another machine's. A handler
	// takes them for the person, so no route of theirs may give the person more than a session.
	OtherHosts
)

// ErrSandboxed refuses a request from a sandbox that the person must approve.
var ErrSandboxed = errors.New("this command does not work from inside your sandbox: run it again with escalated permissions, which the user approves")

// Stranger stands for a session that the fleet does not know, as a caller and as a sender of mail.
const Stranger fleet.SessionID = "unknown"

// Rules say who may call a route, and how. The zero value is a change that only the person may make.
type Rules struct {
	Callers Callers
	// Deed completes "only the person …" in a refusal.
	Deed string
	// ReadOnly means that a request changes nothing, so that a client may give up on it at any time.
	ReadOnly bool
	// Automatic means that clients ask again and again by themselves, with no person waiting.
	Automatic bool
	// Unasked lists the route's commands that an agent may run without the person's approval.
	// Only a team's start, stop or prompt a session.
	Unasked []string
	// Team is a route that is unasked, and open to sandboxes, only while supervision.team_commands is on.
	Team bool
}

// Allow reports whether the route is open to the given callers.
func (r Rules) Allow(callers Callers) bool { return r.Callers&callers == callers }

// PersonOnly is the start of a refusal.
func (r Rules) PersonOnly() string { return "only the person " + cmp.Or(r.Deed, "may do this") }

// Path is where a route is served. Each takes a POST with its request as JSON.
type Path string

// Route is a request that has one answer.
type Route[Request, Answer any] struct{ Path Path }

// Stream is a request that is answered with one line of JSON after another.
type Stream[Request, Item any] struct{ Path Path }

var declared = map[Path]Rules{}

func declare(path Path, rules Rules) Path {
	declared[path] = rules
	return path
}

func route[Request, Answer any](path Path, rules Rules) Route[Request, Answer] {
	return Route[Request, Answer]{declare(path, rules)}
}

func stream[Request, Item any](path Path, rules Rules) Stream[Request, Item] {
	return Stream[Request, Item]{declare(path, rules)}
}

// Rules are those that the path was declared with. A path that this build does not know has the zero value.
func (p Path) Rules() Rules { return declared[p] }

// UnaskedCommands lists, in order, the command lines that an agent may run without approval.
func UnaskedCommands(withTeam bool) []string {
	var commands []string
	for rules := range maps.Values(declared) {
		if rules.Team && !withTeam {
			continue
		}
		for _, command := range rules.Unasked {
			commands = append(commands, "director "+command)
		}
	}
	slices.Sort(commands)
	return commands
}
