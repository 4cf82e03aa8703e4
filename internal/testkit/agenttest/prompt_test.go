//go:build agents

package agenttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/agent/screen"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

// queues gives a prompt that has to wait, for a reason with the given words.
func (s *session) queues(cue, reason string) {
	s.t.Helper()
	got := sandbox.JSON[api.Receipt](s.Fleet, "session", "prompt", s.ref(), s.stub.On(cue, modelstub.Say("Got "+strings.ToLower(cue))))
	if !got.Queued || !strings.Contains(got.Reason, reason) || len(s.stub.Requests(cue)) > 0 {
		s.t.Fatalf("want %s queued for %q, got %+v\n%s", cue, reason, got, s.describe())
	}
}

// gets waits until a prompt has had its turn, and checks that it came alone and once.
func (s *session) gets(cue, text string) {
	s.t.Helper()
	got := s.sent(cue).Prompt
	s.Run("session", "wait", s.ref())
	if !strings.Contains(got, text) || strings.Count(got, cue) != 1 || strings.Contains(got, "half") || len(s.stub.Requests(cue)) != 1 {
		s.t.Errorf("the model was sent %d bytes, %d times: %.200q", len(got), len(s.stub.Requests(cue)), got)
	}
}

var pastedFile = regexp.MustCompile(`<pasted_content file="([^"]+)"`)

// getsAsFile is gets for an agent that saves a long paste, and tells the model where.
func (s *session) getsAsFile(cue, text string) {
	s.t.Helper()
	files := func() (found []string) {
		for _, request := range s.stub.Requests("") {
			if match := pastedFile.FindStringSubmatch(request.Prompt); match != nil {
				if data, _ := os.ReadFile(match[1]); strings.Contains(string(data), cue) {
					found = append(found, string(data))
				}
			}
		}
		return found
	}
	s.Await(s.ref(), func(api.Session) bool { return len(files()) > 0 })
	s.Run("session", "wait", s.ref())
	if got := files(); len(got) != 1 || got[0] != text {
		s.t.Errorf("the model was sent %d files, the first of %d bytes", len(got), len(got[0]))
	}
}

func TestPromptWaitsForDialogsDraftsAndCopyMode(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		s := r.spawn(a)
		s.goes(ready)

		if a.has(permissions) {
			s.blockOn(fleet.Permission, "touch approved", "RISKY", modelstub.Escalated("touch approved"))
			s.queues("1 y BEHIND", "dialog")
			s.sees("the dialog", func(got screen.Reading) bool { return got.Kind == fleet.Permission })
			s.answer(a.Refuse)
			if s.gets("1 y BEHIND", ""); r.made("approved") {
				r.t.Error("a prompt approved a permission")
			}
		}

		s.drafts("half a line")
		s.queues("PATIENT", "half typed")
		s.holds("half a line")
		s.press("C-u")
		s.gets("PATIENT", "")

		s.attach(120, 36)
		s.tmux("copy-mode")
		s.queues("SCROLLED", "scrolled")
		s.press("-X", "cancel")
		s.gets("SCROLLED", "")

		// What would be a key or an escape in the wrong hands.
		const odd = "ODD it's #{pane_id} 日本語; $(x) \\"
		r.stub.On("ODD")
		s.prompt(odd)
		s.gets("ODD", odd)
		r.touch("notes.txt")
		s.prompt(r.stub.On("MENTION") + " @notes")
		s.gets("MENTION", "")
	})
}

func longText(cue string) string {
	var b strings.Builder
	for line := 0; b.Len() < 200<<10; line++ {
		fmt.Fprintf(&b, "line %d of a long prompt, with enough words in it to be worth the reading\n", line)
	}
	return b.String() + cue
}

func TestLongPromptArrivesWholeAndOnce(t *testing.T) {
	eachOf(t, allWith(api.CanTakeLongPrompts), func(r *rig, a Agent) {
		first, later := longText(r.stub.On("EARLY")), longText(r.stub.On("LATER"))
		s := r.spawn(a, "--prompt-file", r.Write("first", first))
		gets := s.gets
		if a == Copilot {
			gets = s.getsAsFile
		}
		gets("EARLY", first)
		prompt := r.Command("session", "prompt", s.ref(), "-")
		prompt.Stdin = strings.NewReader(later)
		must(r.t, prompt.Run())
		gets("LATER", later)
	})
}

func TestFirstPromptSurvivesTheTrustDialog(t *testing.T) {
	for a, trust := range map[Agent]string{Claude: "Yes", Codex: "1", Gemini: "1", Pi: "Trust", Copilot: "1"} {
		t.Run(string(a.Name), func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.project = filepath.Join(r.Dir, "untrusted")
			must(t, exec.Command("git", "init", "--quiet", r.project).Run())
			// Pi asks only where there is something to load.
			r.Write("untrusted/.pi/settings.json", "{}")
			gate := modelstub.NewGate()
			s := r.spawn(a, "--prompt", "-- "+r.stub.On("TRUSTED", modelstub.Say("Done.").After(gate)))
			if got := s.AwaitState(s.ref(), blocked); got.BlockedOn != fleet.Permission || got.Attention != fleet.NeedsYou {
				t.Errorf("got %+v", got)
			}
			s.answer(trust)
			// Gemini CLI first starts itself again, with the same arguments.
			s.AwaitState(s.ref(), working)
			gate.Open()
			s.Await(s.ref(), func(got api.Session) bool { return got.State == waiting && got.Detail == "Done." })
			s.gets("TRUSTED", "-- TRUSTED")
		})
	}
}

func TestPromptFollowsAnEarlyInterrupt(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		s := r.spawn(a, "--prompt", r.stub.On("half-baked", modelstub.Say("").After(modelstub.NewGate())))
		r.asked("half-baked")
		s.goes(working)
		s.Run("session", "interrupt", s.ref())
		s.goes(waiting)
		s.prompt(r.stub.On("INSTEAD"))
		s.sent("INSTEAD")
	})
}

func TestSupervisorAnswersEachQuestionOfADialog(t *testing.T) {
	eachOf(t, allWith(questions), func(r *rig, a Agent) {
		boss := r.As(r.Puppet("boss").ID)
		// Codex has no question with several choices, and Gemini CLI's scrolls its last option out of sight.
		several := a != Codex && a != Gemini
		ask := modelstub.AskAll(
			modelstub.Question{Text: "Which colour?", Options: []string{"Red", "Blue"}, Several: several},
			modelstub.Question{Text: "Which size?", Options: []string{"Big", "Small"}})
		s := r.spawn(a, "--supervisor", "boss", "--prompt", r.stub.On("SURVEY", ask))
		s.AwaitState(s.ref(), blocked)
		choices := []string{"blue", "done", "small", "submit"}
		if !several {
			choices = slices.Delete(choices, 1, 2)
		}
		// These have no page on which to review the answers.
		if a == Codex || a == Copilot {
			choices = choices[:len(choices)-1]
		}
		for _, choice := range choices {
			boss.Run("session", "answer", s.ref(), choice)
		}
		if heard := r.result("SURVEY"); !strings.Contains(heard, "Blue") || !strings.Contains(heard, "Small") {
			r.t.Errorf("the model heard %q", heard)
		}
	})
}

func TestQuestionTakesAnAnswerOfOnesOwn(t *testing.T) {
	eachOf(t, allWith(questions), func(r *rig, a Agent) {
		s := r.spawn(a, "--prompt", r.stub.On("CHOOSE", modelstub.Ask("Which colour?", "Red", "Blue")))
		s.AwaitState(s.ref(), blocked)
		s.answer("2 coats of green")
		if heard := r.result("CHOOSE"); !strings.Contains(heard, "2 coats of green") {
			r.t.Errorf("the model heard %q", heard)
		}
		s.AwaitState(s.ref(), waiting)
		r.Refused("dialog", "session", "answer", s.ref(), "1")
	})
}
