//go:build agents

package agenttest

import (
	"testing"

	"director/internal/testkit/modelstub"
	"director/internal/testkit/termtest"
)

func TestClaudeCodeOnTheRail(t *testing.T) {
	t.Parallel()
	r, gate := newRig(t), modelstub.NewGate()
	r.Configure(`default_agent = "claude"`)
	term := termtest.Open(r.With("COLORTERM=truecolor"), 140, 40, "director").Await("No sessions yet")

	term.Type("n\tlead\t\x15~/project\r").AwaitColour("◇ 1 lead", termtest.Green)
	term.Type("p" + r.stub.On("HELLO", modelstub.Say("At your service.").After(gate)) + "\r")
	r.asked("HELLO")
	term.AwaitColour("◐ 1 lead", termtest.Blue)
	gate.Open()
	term.AwaitColour("● 1 lead", termtest.Red).Await("At your service.")

	spawn := modelstub.Shell("director session spawn --name helper --prompt " + r.stub.On("HELP", modelstub.Say("Helped.")))
	term.Type("p" + r.stub.On("DELEGATE", spawn) + "\r")
	r.AwaitState("lead", blocked)
	term.Await("p answer").Type("p").Await("Answer lead", "enter choose").Type("1")
	term.Await("M 1 lead").AwaitColour("○ W 2 └ helper", termtest.Slate).AwaitColour("● M 1 lead", termtest.Red)
}
