//go:build agents

package agenttest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"director/fleet"
	"director/internal/api"
	"director/internal/conversation"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

// longAnswer has 50 paragraphs, with a word in the middle that no other has. They differ, or Gemini CLI would take them for a loop.
func longAnswer() string {
	random, paragraphs := rand.New(rand.NewPCG(1, 2)), make([]string, 50)
	for i := range paragraphs {
		paragraphs[i] = fmt.Sprintf("Part %d says \"héllo\" <twice> to", i+1)
		for range 20 {
			paragraphs[i] += fmt.Sprintf(" w%x", random.Uint32())
		}
	}
	paragraphs[24] += " Zeppelin"
	return strings.Join(paragraphs, "\n\n")
}

func TestAConversationIsImportedReadSearchedAndForked(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		r.Repository("project")
		r.importsOneBegunOutside(a)
		r.readsALongAnswer()
		r.awaitBilled("old", a, "GO_LONG")
		r.agreesWithCcusage(a, r.stub.Billed("BEGUN_OUTSIDE").Plus(r.Session("old").Usage.Usage().Tokens))
		if a.has(api.CanFork) {
			r.forks(a)
			r.countsTheFork(a)
		} else {
			r.Refused("cannot be forked", "session", "fork", "old")
		}
		r.Run("session", "stop", "old")
		r.awaitBilled("old", a, "GO_LONG")
		if got := r.Run("session", "output", "old"); got != longAnswer()+"\n" {
			r.t.Errorf("after its end, the last answer is %q", got)
		}
	})
}

func (r *rig) importsOneBegunOutside(a Agent) {
	profile, cue := a.profile(), r.stub.On("BEGUN_OUTSIDE", modelstub.Say("Quince it is."))
	command := slices.Clone(profile.Command)
	if a == Codex {
		// With a setting it starts no shared server, which would outlast the test.
		command = append(command, "-c", "analytics.enabled=false")
	}
	for _, word := range profile.Launch.Prompt {
		command = append(command, strings.ReplaceAll(word, "{prompt}", cue))
	}
	outside := termtest.Open(r.Fleet, 120, 36, slices.Concat([]string{"env", "-C", r.project}, command)...).Await("Quince it is.")
	var listed []api.Conversation
	sandbox.Eventually(r.t, func() error {
		listed = sandbox.JSON[[]api.Conversation](r.Fleet, "conversation", "list", r.project)
		if len(listed) != 1 || !listed[0].InUse || !strings.Contains(r.Run("search", "--all", "quince"), listed[0].ID) {
			return fmt.Errorf("the conversations are %+v", listed)
		}
		return nil
	})
	if c := listed[0]; c.Agent != a.Name || c.Dir != r.project || c.Title == "" || c.Session != "" {
		r.t.Errorf("the conversation is %+v", c)
	}
	r.Refused(listed[0].ID+" open", "session", "import", "--pid", outside.Format("#{pane_pid}"))
	outside.Close()
	sandbox.Eventually(r.t, func() error {
		if got := r.Try("session", "import", listed[0].ID, "--name", "old"); got.Stderr != "" {
			return fmt.Errorf("the import says %s", got.Stderr)
		}
		return nil
	})
	r.Refused(`"old"`, "session", "import", listed[0].ID)
}

func (r *rig) readsALongAnswer() {
	r.Run("session", "prompt", "old", r.stub.On("GO_LONG", modelstub.Shell("director session whoami"), modelstub.Say(longAnswer())))
	if !strings.Contains(r.asked("GO_LONG").Body, "Quince it is.") {
		r.t.Error("the imported conversation has lost its start")
	}
	old := r.Await("old", func(s api.Session) bool { return s.Settled && strings.HasPrefix(s.Detail, "Part 1") })
	if got := r.Run("session", "output", "old"); got != longAnswer()+"\n" {
		r.t.Errorf("the last answer is %q", got)
	}
	sandbox.Eventually(r.t, func() error {
		want := "prompt BEGUN_OUTSIDE|answer Quince it is.|prompt GO_LONG|tool director session whoami|answer " + longAnswer()
		entries := r.transcript("old")
		tool := slices.IndexFunc(entries, func(e conversation.Entry) bool { return e.Kind == conversation.Tool })
		if got := gist(entries); got != want || !strings.Contains(entries[tool].Output, string(old.ID)) {
			return fmt.Errorf("the transcript is %s\n%+v", got, entries)
		}
		if !slices.ContainsFunc(entries, func(e conversation.Entry) bool { return e.Tokens != nil && e.Tokens.Output > 0 }) {
			return fmt.Errorf("the transcript has no usage: %+v", entries)
		}
		return nil
	})
	if got := sandbox.JSON[[]api.Match](r.Fleet, "search", "zeppelin"); len(got) != 1 || got[0].Session != old.ID || !strings.Contains(got[0].Passage, "Zeppelin Part 26") || got[0].Time.IsZero() {
		r.t.Errorf("the search found %+v", got)
	}
}

func (r *rig) forks(a Agent) {
	model := map[Agent]string{Gemini: "gemini-2.5-pro", OpenCode: "anthropic/claude-haiku-4-5"}[a]
	if model == "" {
		model = "claude-haiku-4-5"
	}
	r.Puppet("overseer")
	r.Write("project/draft", "half done")
	before := r.transcript("old")
	elsewhere := a.has(forkElsewhere)
	if !elsewhere {
		r.Refused("only in its own folder", "session", "fork", "old", "--worktree")
		if left := r.Git(r.project, "worktree", "list"); strings.Contains(strings.TrimSpace(left), "\n") {
			r.t.Errorf("the refusal has left %s", left)
		}
	}
	fork := sandbox.JSON[api.Session](r.Fleet, "session", "fork", "old", "--name", "twig", "--supervisor", "overseer", fmt.Sprint("--worktree=", elsewhere), "--model", model,
		"--prompt", r.stub.On("OTHER_WAY", modelstub.Escalated("mv draft moved"), modelstub.Say("The other way.")))
	// The agent may ask whether the new folder is trusted, and whether the command may run.
	r.Await("twig", func(s api.Session) bool {
		if s.State == blocked {
			r.Try("session", "answer", "twig", "1")
		}
		return s.Settled && s.Detail == "The other way."
	})
	for _, known := range []string{"Zeppelin", `\"twig\"`, `\"overseer\"`, "You are a fork"} {
		if !strings.Contains(r.asked("OTHER_WAY").Body, known) {
			r.t.Errorf("the fork does not know %s", known)
		}
	}
	if _, err := os.Stat(filepath.Join(fork.Dir, "moved")); err != nil || r.made("draft") != elsewhere {
		r.t.Errorf("the command did not run in the fork's folder alone: %v", err)
	}
	r.Run("session", "restart", "twig")
	r.Run("session", "prompt", "twig", r.stub.On("ONCE_MORE", modelstub.Say("Once more.")))
	if body := r.asked("ONCE_MORE").Body; !strings.Contains(body, "Zeppelin") || !strings.Contains(body, "The other way.") {
		r.t.Error("the fork has lost part of its conversation in a restart")
	}
	sandbox.Eventually(r.t, func() error {
		entries := r.transcript("twig")
		if got := gist(entries); got != gist(before)+"|prompt OTHER_WAY|tool mv draft moved|answer The other way.|prompt ONCE_MORE|answer Once more." {
			return fmt.Errorf("the fork's transcript is %s", got)
		}
		return nil
	})
	// Gemini's API has the model in its address and not in the body, and its log has the one that was asked for.
	used := slices.ContainsFunc(r.transcript("twig", "--last=1"), func(e conversation.Entry) bool { return e.Tokens != nil && e.Tokens.Model == model })
	if r.Session("twig").Model != fleet.Model(model) || !used && !strings.HasPrefix(gjson.Get(r.asked("ONCE_MORE").Body, "model").Str, filepath.Base(model)) {
		r.t.Errorf("after a restart the model is not %s", model)
	}
	if after := r.transcript("old"); gist(after) != gist(before) || len(after) != len(before) {
		r.t.Errorf("the parent's transcript has become %s", gist(after))
	}
}

func (r *rig) transcript(args ...string) []conversation.Entry {
	return sandbox.JSON[struct{ Entries []conversation.Entry }](r.Fleet, append([]string{"session", "transcript"}, args...)...).Entries
}

func gist(entries []conversation.Entry) string {
	var words []string
	for _, e := range entries {
		if e.Shown() && e.Kind != conversation.Note {
			words = append(words, string(e.Kind)+" "+e.Text)
		}
	}
	return strings.Join(words, "|")
}
