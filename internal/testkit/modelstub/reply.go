package modelstub

import (
	"net/http"
	"sync"
	"time"
)

// Reply is what the model does with one request.
type Reply struct {
	text   string
	call   *call
	status int
	// resets is the end of a usage limit, until which the request is refused.
	resets time.Time
	// stream keeps the text flowing, and hold keeps the whole reply back, until they are opened.
	stream, hold *Gate
}

// Say ends the turn with text.
func Say(text string) Reply { return Reply{text: text} }

// Stream writes paragraphs until the gate is opened, and then ends the turn with text.
func Stream(until *Gate, text string) Reply { return Reply{text: text, stream: until} }

// Fail answers with an HTTP error.
func Fail(status int) Reply { return Reply{status: status} }

// Reject is an API error on which every agent gives up at once. Its message has "Scripted failure".
func Reject() Reply { return Fail(http.StatusBadRequest) }

// Outage is an API error that every agent retries for a while before it gives up.
func Outage() Reply { return Fail(http.StatusInternalServerError) }

// LimitedUntil refuses the request for a usage limit that resets at that time, cut to whole seconds,
// and from then on is the reply. Claude Code knows such limits only with a subscription, which
// agenttest.Account can give it. With an API key it takes this for an error.
func (r Reply) LimitedUntil(resets time.Time) Reply {
	r.resets = resets.Truncate(time.Second)
	return r
}

// Shell calls the agent's shell tool.
func Shell(command string) Reply { return Reply{call: &call{kind: shell, text: command}} }

// Escalated is Shell, asking to leave the sandbox where the agent has one.
func Escalated(command string) Reply { return Reply{call: &call{kind: escalated, text: command}} }

// Background is Shell for a command that outlives the turn.
func Background(command string) Reply { return Reply{call: &call{kind: background, text: command}} }

// Delegate calls the agent's tool that gives a prompt to a sub-agent. Pi has none.
func Delegate(prompt string) Reply { return Reply{call: &call{kind: delegate, text: prompt}} }

// Question is one that the model asks. Several lets more than one option be chosen.
type Question struct {
	Text    string
	Options []string
	Several bool
}

// Ask calls the agent's question tool.
func Ask(question string, options ...string) Reply {
	return AskAll(Question{Text: question, Options: options})
}

// AskAll puts all its questions in one dialog.
func AskAll(questions ...Question) Reply { return Reply{call: &call{kind: ask, questions: questions}} }

// After sends nothing until the gate is opened.
func (r Reply) After(gate *Gate) Reply {
	r.hold = gate
	return r
}

// Gate lets a test decide when a reply goes on.
type Gate struct {
	opened chan struct{}
	once   sync.Once
}

// NewGate makes a closed gate.
func NewGate() *Gate { return &Gate{opened: make(chan struct{})} }

// Open opens the gate for good.
func (g *Gate) Open() { g.once.Do(func() { close(g.opened) }) }
