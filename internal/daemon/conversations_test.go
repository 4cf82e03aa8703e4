package daemon_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/conversation"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

func spawnScribe(f *sandbox.Fleet, name string, flags ...string) (api.Session, *standin.Log) {
	standin.InstallScribe(f)
	s := f.Spawn(append([]string{"--agent", standin.Scribe, "--name", name}, flags...)...)
	return s, standin.LogOf(f, conversationOf(f, name))
}

func conversationOf(f *sandbox.Fleet, ref string) string {
	return sandbox.JSON[api.Explanation](f, "session", "explain", ref).Conversation
}

// launchedWith is the start of a scribe's latest arguments, up to those that equip it.
func launchedWith(f *sandbox.Fleet, s api.Session) string {
	args, _, _ := strings.Cut(awaitFile(f, string(s.ID)+".args"), " --settings")
	must(f.T, os.Remove(filepath.Join(f.Dir, string(s.ID)+".args")))
	return args
}

func TestATranscriptIsReadInTurnsAndOutlastsItsSession(t *testing.T) {
	f := newFleet(t)
	_, log := spawnScribe(f, "a")
	equal(t, f.Run("session", "transcript", "a"), "Nothing has been said yet.\n")
	f.Refused("no answer", "session", "output", "a")
	long := strings.Repeat("Many words.\n\n", 30_000) + "The end."
	log.At = time.Date(2020, 3, 1, 9, 30, 0, 0, time.Local)
	log.Say("First", long).Say("Second", "Two\x1b[2J").Say("Third", long).Add(`{"type":"user","message":{"content":"Half`)
	f.Run("session", "stop", "a")

	equal(t, f.Run("session", "output", "a"), long+"\n")
	turn := "## prompt, Sun 1 Mar 09:30\n%s\n\n[Bash] make test\n\n## answer, Sun 1 Mar 09:30\n%s\n"
	equal(t, f.Run("session", "transcript", "a", "--last", "2"), fmt.Sprintf(turn+"\n"+turn, "Second", "Two", "Third", long))
	entries := sandbox.JSON[struct{ Entries []conversation.Entry }](f, "session", "transcript", "a").Entries
	equal(t, fmt.Sprint(len(entries), entries[0].Text, entries[1].Output, entries[2].Tokens.Input), "15Firstall pass10")

	f.Puppet("plain")
	f.Refused("session buffer 2", "session", "transcript", "plain")
}

func TestFollowingSendsWhatIsAddedAndGoesIntoANewConversation(t *testing.T) {
	f := newFleet(t)
	_, log := spawnScribe(f, "a")
	log.Say("Old", "Seen")
	page, err := api.ReadTranscript.Call(t.Context(), f.Client(), api.TranscriptRequest{TranscriptRef: api.TranscriptRef{Session: "a"}, Position: conversation.End, Backward: true})
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), sandbox.Timeout)
	defer cancel()
	var heard []string
	_ = api.Transcripts.Follow(ctx, f.Client(), api.FollowRequest{Session: "a", ID: page.ID, Position: page.Next}, func(more api.Transcript) error {
		for _, e := range more.Entries {
			if e.Kind == conversation.Answer {
				heard = append(heard, fmt.Sprint(e.Text, " ", more.ID == page.ID))
			}
		}
		switch {
		case len(heard) == 0 && len(more.Entries) == 0 && more.Next == page.Next:
			page.Next = 0
			log.Say("New", "Added")
		case len(heard) == 1 && conversationOf(f, "a") == page.ID:
			f.Run("session", "restart", "a", "--fresh")
			standin.LogOf(f, conversationOf(f, "a")).Say("Afresh", "Another")
			f.Run("session", "stop", "a")
		case len(heard) == 2:
			cancel()
		}
		return nil
	})
	equal(t, fmt.Sprint(heard), "[Added true Another false]")
}

func TestSearchKnowsWhoseEachMatchIs(t *testing.T) {
	f := newFleet(t)
	f.Run("mission", "create", "shed")
	a, first := spawnScribe(f, "a", "--mission", "shed")
	first.At = time.Now().Add(-48 * time.Hour)
	first.Add(first.Turn("Before the restart: NEEDLE", "a needle in a tool's output", "Noted"))
	f.Run("session", "restart", "a", "--fresh")
	b, second := spawnScribe(f, "b")
	second.Say("Look", "It is a\nneedle (sharp).")
	outside := standin.LogOf(f, "outside").Say("A needle elsewhere", "Yes")
	for i, log := range []*standin.Log{outside, second, first} {
		must(t, os.Chtimes(log.Path, time.Time{}, time.Now().Add(-time.Duration(i)*time.Minute)))
	}
	found := func(args ...string) (words []string) {
		for _, m := range sandbox.JSON[[]api.Match](f, append([]string{"search"}, args...)...) {
			words = append(words, fmt.Sprint(m.Name, " ", m.Kind))
		}
		return words
	}
	for flags, want := range map[string]string{
		"": "[b answer a prompt]", "--all": "[A needle elsewhere prompt b answer a prompt]", "--mission shed": "[a prompt]",
		"--since 1d": "[b answer]", "--agent claude": "[b answer a prompt]", "--all --agent codex": "[]",
	} {
		equal(t, fmt.Sprint(flags, found(append(strings.Fields(flags), "needle")...)), fmt.Sprint(flags, want))
	}
	if got := f.Run("search", "needle (S"); !strings.HasPrefix(got, string(b.ID)+"  b  ") || !strings.HasSuffix(got, "answer: It is a needle (sharp).\n") || strings.Contains(got, string(a.ID)) {
		t.Errorf("got %q", got)
	}
	f.Refused("no mission", "search", "needle", "--mission", "barn")
	f.Refused("no agent", "search", "needle", "--agent", "nobody")
	equal(t, f.Try("search", " ").Status, 2)
}

func TestAForkStandsBesideItsParentAndForksAgainUntilItHasItsOwn(t *testing.T) {
	f := newFleet(t)
	f.Run("mission", "create", "shed")
	boss := f.Puppet("boss")
	a, log := spawnScribe(f, "a", "--supervisor", "boss", "--mission", "shed", "--model", "opus[1m]")
	f.Refused("no conversation to fork", "session", "fork", "a")
	f.Refused("cannot be forked", "session", "fork", "boss")
	log.Say("Begin", "Begun")

	fork := sandbox.JSON[api.Session](f, "session", "fork", "a")
	equal(t, fmt.Sprint(fork.Name, fork.Model, fork.Supervisor, fork.Mission), fmt.Sprint("a-fork", "opus[1m]", boss.ID, a.Mission))
	forks := func() string {
		return fmt.Sprintf("--resume %s --fork-session --session-id %s --model=opus[1m]", conversationOf(f, "a"), conversationOf(f, "a-fork"))
	}
	equal(t, launchedWith(f, fork), forks())
	log.At = time.Now()
	log.Say("Go on", "Without the fork")
	equal(t, f.Run("session", "output", "a-fork"), "Begun\n")
	f.Run("session", "restart", "a-fork")
	equal(t, launchedWith(f, fork), forks())

	standin.LogOf(f, conversationOf(f, "a-fork")).Say("Its own", "Kept")
	f.Run("session", "restart", "a-fork")
	equal(t, launchedWith(f, fork), "--resume "+conversationOf(f, "a-fork")+" --model=opus[1m]")
}

func TestAModelIsOneWordForAnAgentThatTakesOne(t *testing.T) {
	f := newFleet(t)
	standin.InstallScribe(f)
	for _, model := range []string{"--dangerously-skip-permissions", "two words", "a\nb"} {
		equal(t, f.Try("session", "spawn", "--agent", standin.Scribe, "--model="+model).Status, 2)
	}
	f.Refused("cannot be given a model", "session", "spawn", "--model", "opus", "--", "cat")
	lead, _ := spawnScribe(f, "lead")
	equal(t, sandbox.JSON[map[string]any](f, "session", "show", "lead")["model"], nil)
	worker := sandbox.JSON[api.Session](f.As(lead.ID), "team", "spawn", "--model", "haiku")
	equal(t, worker.Model, fleet.Model("haiku"))
	equal(t, strings.HasSuffix(launchedWith(f, worker), " --model=haiku"), true)
}

func TestAForksWorktreeHasAllOfItsParentsWork(t *testing.T) {
	f := newFleet(t)
	repository := f.Repository("shop")
	f.Shell(repository, "mkdir dir; for name in dir/a kept gone becomes-dir staged; do echo old >$name; done; echo ignored >.gitignore; git add .; git commit -qm files")
	f.Submodule(repository, "lib")
	a, log := spawnScribe(f, "a", repository, "--worktree")
	log.Say("Begin", "Begun")
	f.Commit(a.Dir, "committed", "work")
	f.Shell(a.Dir, `echo one >staged; git add staged; echo two >>staged; rm gone becomes-dir; mkdir becomes-dir; echo new >'becomes-dir/with space'
		rm -r dir; ln -s kept dir; chmod +x kept; printf '\0\1' >binary; git add binary; echo secret >ignored; git init -q nested; echo n >nested/file
		cd lib; git commit -q --allow-empty -m ahead; echo loose >loose`)
	const describe = "git status --porcelain -uall; git diff HEAD; git diff --cached --binary; git rev-parse HEAD; cat becomes-dir/* nested/file lib/loose; git -C lib rev-parse HEAD"
	before := f.Shell(a.Dir, describe)

	fork := sandbox.JSON[api.Session](f, "session", "fork", "a", "--worktree")
	equal(t, f.Shell(fork.Dir, describe+"; test ! -e ignored"), before)
	equal(t, f.Shell(a.Dir, describe), before)
	equal(t, fork.Base, "main")

	// The commit that it was given is not merged, though the fork has added none.
	f.Shell(a.Dir, "git reset -q --hard; git clean -qffd; git submodule -q update; rm lib/loose")
	f.Run("session", "fork", "a", "--worktree", "--name", "clean")
	f.Run("session", "stop", "clean")
	f.Refused("not merged into main", "session", "remove", "clean")
}

func TestAnImportContinuesOnlyWhatNobodyElseHas(t *testing.T) {
	f := newFleet(t)
	// Of two profiles with the same conversations, the one that is installed continues them.
	standin.InstallScribe(f)
	f.Write(filepath.Join(f.Home.Config, "agents", "claude.toml"), `command = ["not-installed"]`)
	shop := f.Repository("shop")
	for id, dir := range map[string]string{"aa-1": shop, "aa-2": shop + "-gone"} {
		log := standin.LogOf(f, id)
		log.Dir = dir
		log.Say("Plan "+id, "Planned")
	}
	standin.LogOf(f, "empty").Add(`{"type":"mode"}` + "\n")
	listed := func(args ...string) string {
		var words []string
		for _, c := range sandbox.JSON[[]api.Conversation](f, append([]string{"conversation", "list"}, args...)...) {
			words = append(words, fmt.Sprint(c.Title, " ", c.InUse))
		}
		return fmt.Sprint(len(words), words[:min(1, len(words))])
	}
	equal(t, listed(shop), "1 [Plan aa-1 false]")
	equal(t, listed()[:1]+listed("--limit", "1")[:1], "21")
	for id, words := range map[string]string{"aa": "2 conversations", "zz": "no conversation", "*": "no conversation", "../x": "no conversation", "empty": "no prompt", "aa-2": "--fork --dir"} {
		f.Refused(words, "session", "import", id)
	}
	f.Refused("--fork continues", "session", "import", "aa-1", "--worktree")
	f.Refused("is no agent", "session", "import", "--pid", fmt.Sprint(f.Daemon().PID))
	equal(t, f.Try("session", "import").Status, 2)

	s := sandbox.JSON[api.Session](f, "session", "import", "aa-1")
	equal(t, fmt.Sprint(s.Name, " ", s.Dir, " ", launchedWith(f, s)), "Plan aa-1 "+shop+" --resume aa-1")
	equal(t, listed(shop), "1 [Plan aa-1 true]")
	f.Refused("is in that conversation", "session", "import", "aa-1")
	f.Run("session", "stop", "1")
	f.Refused("session restart 1", "session", "import", "aa-1")
	must(t, os.Remove(standin.LogOf(f, "aa-1").Path))
	f.Refused("cannot be resumed", "session", "restart", "1")

	moved := sandbox.JSON[api.Session](f, "session", "import", "aa-2", "--fork", "--dir", shop)
	equal(t, strings.HasPrefix(launchedWith(f, moved), "--resume aa-2 --fork-session"), true)
}

func TestFollowingGoesOnAfterALogIsCutShort(t *testing.T) {
	f := newFleet(t)
	_, log := spawnScribe(f, "a")
	kept := log.Turn("First", "", "Kept")
	log.Add(kept).Say(strings.Repeat("Taken back. ", 1000), "Cut")
	ctx, cancel := context.WithTimeout(t.Context(), sandbox.Timeout)
	defer cancel()
	var last string
	_ = api.Transcripts.Follow(ctx, f.Client(), api.FollowRequest{Session: "a"}, func(more api.Transcript) error {
		for _, e := range more.Entries {
			if e.Kind == conversation.Answer {
				last = e.Text
			}
		}
		switch {
		case last == "Heard":
			cancel()
		case len(more.Entries) > 0:
			must(t, os.Truncate(log.Path, int64(len(kept))))
		case more.Next == conversation.Position(len(kept)):
			log.Say("Again", "Heard")
		}
		return nil
	})
	equal(t, last, "Heard")
}

func TestAnAgentThatMaySplitALongPasteIsGivenNone(t *testing.T) {
	f := newFleet(t)
	f.Write(filepath.Join(f.Home.Config, "agents", "frail.toml"), "command = ['cat']\nlacks.long-prompts = 'it splits them'")
	long := strings.Repeat("A line.\n", 3000)
	f.Refused("it splits them", "session", "spawn", "--agent", "frail", "--prompt", long)
	f.Spawn("--agent", "frail", "--name", "a")
	f.Refused("it splits them", "session", "prompt", "a", long)
}

// menuScribe shows Claude Code's input box, and a menu that no rule reads while the file SESSION.menu exists.
const menuScribe = `adapter = "claude"
command = ["sh", "-c", '''
echo "$@" >"$HOME/$DIRECTOR_SESSION_ID.args"; menu=$HOME/$DIRECTOR_SESSION_ID.menu
while printf '\033[?2004h\033[2J\033[H────────\n❯\302\240\n────────\n\033]7501;state=idle\007'; do
	until [ -e "$menu" ]; do sleep 0.05; done
	printf '\033[2J\033[H( ) a choice in new words\n'
	while [ -e "$menu" ]; do sleep 0.05; done
done''', "scribe"]`

func TestAScreenThatDirectorDoesNotKnowIsNoTurn(t *testing.T) {
	f := newFleet(t)
	f.Write(filepath.Join(f.Home.Config, "agents", "menus.toml"), menuScribe)
	visitMenu := func(s api.Session) {
		f.AwaitState(s.Name, fleet.Ready)
		menu := f.Write(string(s.ID)+".menu", "")
		equal(t, f.AwaitState(s.Name, fleet.Waiting).Attention, fleet.NeedsYou)
		must(t, os.Remove(menu))
		f.AwaitState(s.Name, fleet.Ready)
	}
	visitMenu(f.Spawn("--agent", "menus", "--name", "a"))
	f.Run("session", "restart", "a")

	standin.LogOf(f, conversationOf(f, "a")).Say("Begin", "Begun")
	fork := sandbox.JSON[api.Session](f, "session", "fork", "a")
	launchedWith(f, fork)
	visitMenu(fork)
	equal(t, f.Run("session", "output", fork.Name), "Begun\n")
	f.Run("session", "restart", fork.Name)
	mentions(t, launchedWith(f, fork), "--resume "+conversationOf(f, "a")+" --fork-session")
}
