//go:build agents

package agenttest

import (
	"os"
	"slices"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
)

// Agent is an agent on npm, with what tests must know of its ways. Its version is its profile's.
type Agent struct {
	Name    fleet.AgentName
	Package string
	// Refuse is the answer that refuses a permission. Clear and Quit are its commands.
	Refuse, Clear, Quit string
	// WokenByTyping is for one that has no channel but its keyboard.
	WokenByTyping bool
}

// The agents.
var (
	Claude   = Agent{Name: "claude", Package: "@anthropic-ai/claude-code", Refuse: "No", Clear: "/clear", Quit: "/exit"}
	Codex    = Agent{Name: "codex", Package: "@openai/codex", Refuse: "3", Clear: "/clear", Quit: "/quit"}
	Gemini   = Agent{Name: "gemini", Package: "@google/gemini-cli", Refuse: "3", Clear: "/clear", Quit: "/quit", WokenByTyping: true}
	OpenCode = Agent{Name: "opencode", Package: "opencode-ai", Refuse: "Reject", Clear: "/clear", Quit: "/exit"}
	Pi       = Agent{Name: "pi", Package: "@earendil-works/pi-coding-agent", Clear: "/new", Quit: "/quit"}
	Copilot  = Agent{Name: "copilot", Package: "@github/copilot", Refuse: "No", Clear: "/clear", Quit: "/exit", WokenByTyping: true}
	Qwen     = Agent{Name: "qwen", Package: "@qwen-code/qwen-code", Refuse: "No", Clear: "/clear", Quit: "/quit"}

	All = []Agent{Claude, Codex, Gemini, OpenCode, Pi, Copilot, Qwen}
)

// What a profile may say that its agent lacks, and some tests need.
const (
	permissions   api.Ability = "permissions"
	questions     api.Ability = "questions"
	background    api.Ability = "background"
	shiftEnter    api.Ability = "shift-enter"
	forkElsewhere api.Ability = "fork-elsewhere"
	cacheWrites   api.Ability = "cache-writes"
	reset         api.Ability = "reset"
)

var builtIn = agent.Load(os.DevNull)

func (a Agent) profile() *agent.Profile { return builtIn.Of(a.Name) }

func (a Agent) has(ability api.Ability) bool { return a.profile().Lacking()[ability] == "" }

// allWith lists the agents that do not lack an ability.
func allWith(ability api.Ability) []Agent {
	return slices.DeleteFunc(slices.Clone(All), func(a Agent) bool { return !a.has(ability) })
}
