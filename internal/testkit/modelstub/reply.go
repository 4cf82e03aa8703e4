package modelstub

import "sync"

// Reply is what the model does with one request.
type Reply struct {
	text   string
	call   *call
	status int
	// stream keeps the text flowing, and hold keeps the whole reply back, until they are opened.
	stream, hold *Gate
}

// Say ends the turn with text.
func Say(text string) Reply { return Reply{text: text} }

// Stream writes paragraphs until the gate is opened, and then ends the turn with text.
func Stream(until *Gate, text string) Reply { return Reply{text: text, stream: until} }

// Fail answers with an HTTP error.
func Fail(status int) Reply { return Reply{status: status} }

// Shell calls the agent's shell tool.
func Shell(command string) Reply { return Reply{call: &call{kind: shell, text: command}} }

// Escalated is Shell, asking to leave the sandbox where the agent has one.
func Escalated(command string) Reply { return Reply{call: &call{kind: escalated, text: command}} }

// Background is Shell for a command that outlives the turn.
func Background(command string) Reply { return Reply{call: &call{kind: background, text: command}} }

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
