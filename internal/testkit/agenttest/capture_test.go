//go:build agents

package agenttest

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"director/internal/testkit/modelstub"
)

var captureTo = flag.String("capture", "", "save the agents' screens in this `folder`")

const quotedDialogs = "Dialogs look like this:\n\n```\n" + `────────────────────
Do you want to proceed?
❯ 1. Yes
Would you like to run the following command?
› 1. Yes, proceed (y)
● 1. Allow once
△ Permission required
Commands          esc
` + "```\n\n✻ Thinking… (3s · esc to interrupt)\n\n• Working (3s • esc to interrupt)\n\n⠋ Thinking... (esc to cancel, 3s)"

// camera is an agent in a tmux of its own, with no Director around it.
type camera struct {
	t      *testing.T
	agent  Agent
	socket string
	env    []string
}

// TestCaptureScreens makes the screen rules' test data. Each screen is named after what the stub
// made the agent do, and not after what the rules read.
func TestCaptureScreens(t *testing.T) {
	if *captureTo == "" {
		t.Skip("it renews test data: run `task screens`")
	}
	for _, agent := range All {
		t.Run(string(agent.Name), func(t *testing.T) {
			stub := modelstub.Start(t)
			c := newCamera(t, agent, stub)
			c.await(map[Agent]string{
				Claude: "for shortcuts", Codex: "Ask Codex", Gemini: "Type your message", OpenCode: "Ask anything",
				Pi: "(auto)", Copilot: "open sidebar", Qwen: "Type your message",
			}[agent])
			c.shoot("waiting-start")

			c.say(stub.On("QUOTE", modelstub.Say(quotedDialogs)))
			c.await("(esc to cancel, 3s)")
			c.shoot("waiting-answer-quotes-dialog")

			gate := modelstub.NewGate()
			c.say(stub.On("HANG", modelstub.Say("Got there.").After(gate)))
			c.until("the request", func() bool { return len(stub.Requests("HANG")) > 0 })
			c.shoot("working-before-first-token")
			c.write("half typed")
			c.shoot("working-draft")
			gate.Open()
			c.await("Got there.")
			c.shoot("waiting-draft")

			gate = modelstub.NewGate()
			c.say(stub.On(" STREAM", modelstub.Stream(gate, "Streamed.")))
			c.await("step 2.")
			c.shoot("working-streaming")
			gate.Open()
			c.await("Streamed.")

			if agent.has(permissions) {
				c.say(stub.On("SHELL", modelstub.Escalated("touch first second third fourth fifth sixth seventh")))
				c.await(map[Agent]string{Claude: "1. Yes", Codex: "to confirm or", Gemini: "this session", OpenCode: "Reject", Copilot: "1. Yes", Qwen: "1. Yes"}[agent])
				c.shoot("blocked-permission")
				c.tmux("send-keys", "Escape")
				c.shoot("waiting-after-deny")
			}

			if agent.has(questions) {
				c.say(stub.On("CHOOSE", modelstub.Ask("Which colour should the second bicycle shed be painted?", "Red", "Blue"), modelstub.Say("Painted.")))
				c.await("Blue")
				c.shoot("blocked-question")
				c.tmux("send-keys", "Enter")
				c.await("Painted.")
			}

			c.say(stub.On("BREAK", modelstub.Fail(http.StatusBadRequest)))
			c.await("Scripted")
			c.shoot("waiting-api-error")

			c.say("/model")
			c.await(map[Agent]string{
				Claude: "Select model", Codex: "Select Model", Gemini: "Select Model", OpenCode: "Select model",
				Pi: "Model Name", Copilot: "Search models", Qwen: "Select Model",
			}[agent])
			c.shoot("blocked-model-picker")
		})
	}
}

func newCamera(t *testing.T, agent Agent, stub *modelstub.Server) camera {
	// The folder shows on screen, so it has a plain name.
	root, err := os.MkdirTemp("/tmp", "shed")
	must(t, err)
	project := filepath.Join(root, "project")
	must(t, os.Mkdir(project, 0o700))
	c := camera{t, agent, filepath.Join(root, "tmux"), Account{Home: filepath.Join(root, "home"), Project: project, Model: stub.URL}.Create(t)}
	command := []string{string(agent.Name)}
	if agent == Codex {
		command = append(command, "--no-daemon")
	}
	c.tmux(append([]string{"-f", os.DevNull, "new-session", "-d", "-x", "80", "-y", "36", "-c", project, "env"}, command...)...)
	t.Cleanup(func() {
		c.tmux("kill-server")
		c.until("the agent to let go of its folder", func() bool { return os.RemoveAll(root) == nil })
	})
	return c
}

func (c camera) tmux(args ...string) string {
	c.t.Helper()
	command := exec.Command("tmux", append([]string{"-u", "-S", c.socket}, args...)...)
	command.Env = c.env
	out, err := command.CombinedOutput()
	if err != nil {
		c.t.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return string(out)
}

func (c camera) until(what string, done func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting for %s:\n%s", what, c.tmux("capture-pane", "-p"))
		}
	}
}

func (c camera) await(text string) {
	c.t.Helper()
	c.until(text, func() bool { return strings.Contains(c.tmux("capture-pane", "-p"), text) })
}

// settle waits until the words on screen have stood for a while. Spinners and clocks may move, and
// a stream never rests.
func (c camera) settle() {
	var last string
	start, since := time.Now(), time.Now()
	c.until("a still screen", func() bool {
		words := strings.Join(strings.FieldsFunc(c.tmux("capture-pane", "-p"), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
		if words != last {
			last, since = words, time.Now()
		}
		return time.Since(since) > 900*time.Millisecond || time.Since(start) > 3*time.Second
	})
}

func (c camera) write(text string) {
	c.settle()
	c.tmux("send-keys", "-l", text)
	c.settle()
}

func (c camera) say(text string) {
	c.write(text)
	c.tmux("send-keys", "Enter")
}

func (c camera) shoot(name string) {
	must(c.t, os.MkdirAll(filepath.Join(*captureTo, string(c.agent.Name)), 0o755))
	for _, width := range []int{50, 60, 200, 80} {
		c.tmux("resize-window", "-x", strconv.Itoa(width))
		c.settle()
		path := filepath.Join(*captureTo, string(c.agent.Name), fmt.Sprintf("%s-%d.txt", name, width))
		must(c.t, os.WriteFile(path, []byte(c.tmux("capture-pane", "-p", "-e")), 0o644))
	}
}
