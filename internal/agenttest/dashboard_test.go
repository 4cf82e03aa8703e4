//go:build agents

package agenttest

import (
	"testing"

	"director/internal/modelstub"
	"director/internal/termtest"
)

func TestClaudeCodeFromTheDashboard(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	gate := modelstub.NewGate()
	cue := r.stub.On("DELEGATE",
		modelstub.Shell("director session spawn --name helper --agent claude").After(gate), modelstub.Say("I have a helper now."))
	term := termtest.Open(r.Fleet, 140, 40, "director").Await("No sessions yet")

	term.Type("n").Await("Agent shell").Type("lead\t" + r.project + "\t").Await("▌Agent").Type("claude\r").Await("‹ claude ›")
	term.Press("BTab", "BTab", "BTab").Await("▌Prompt").Type(cue+"\r").AwaitColour("◐ 1 lead", termtest.Blue)
	r.asked(cue)
	gate.Open()

	term.AwaitColour("● 1 lead approval", termtest.Red).Type("p").Await("Answer lead", "1 Yes").Type("1")
	term.AwaitColour("● M 1 lead", termtest.Red).Await("W 2 └ helper", "I have a helper now.")
	term.Type("p").Await("Prompt for lead").Type(r.stub.On("THANKS", modelstub.Say("You are welcome.")) + "\r").Await("You are welcome.")
}
