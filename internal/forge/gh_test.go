//go:build gh

package forge_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/forgetest"
	"director/internal/testkit/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// rig is a fleet, and a repository whose origin is on a stand-in.
type rig struct {
	*sandbox.Fleet
	forge            *forgetest.Forge
	checkout, origin string
}

func newRig(t *testing.T) rig {
	t.Parallel()
	r := rig{Fleet: sandbox.New(t)}
	r.forge, r.checkout = forgetest.Start(r.Fleet), r.Repository("shop")
	r.origin = r.forge.Remote(r.checkout, "origin", "acme/shop")
	return r
}

// worker has one commit on a branch of its own name.
func (r rig) worker(name string, flags ...string) *sandbox.Puppet {
	p := r.Puppet(name, append([]string{r.checkout, "--branch", name}, flags...)...)
	r.Commit(p.Worktree, name+".txt", "work\n")
	return p
}

func turn(p *sandbox.Puppet) {
	p.Become(fleet.Working)
	p.Become(fleet.Waiting)
}

func (r rig) await(name string, test func(api.PullRequest) bool) api.PullRequest {
	r.T.Helper()
	return r.Await(name, func(s api.Session) bool { return test(s.PullRequest) }).PullRequest
}

func (r rig) contains(got string, wanted ...string) {
	r.T.Helper()
	for _, words := range wanted {
		if !strings.Contains(got, words) {
			r.T.Errorf("%q is not in:\n%s", words, got)
		}
	}
}

func TestOpeningAndPushingAgain(t *testing.T) {
	r := newRig(t)
	r.Commit(r.checkout, "unpushed", "mine\n")
	r.Run("mission", "create", "Checkout", "--why", "Carts are $(abandoned)")
	p := r.worker("cart", "--mission", "Checkout")
	r.Run("mission", "task", "add", "Checkout", "Keep the `cart`")
	r.Run("mission", "task", "assign", "Checkout", "1", "cart")
	turn(p)
	r.contains(r.Run("session", "pr", "cart", "--dry-run"), "would push cart to origin", "main of forge.invalid/acme/shop", "also holds 1 commit")
	if asked := r.forge.Now().Asked; len(asked) > 0 || r.Git(r.origin, "branch", "--list", "cart") != "" {
		t.Fatalf("before any push, the forge was asked %q, or a dry run pushed", asked)
	}

	r.contains(r.Run("session", "pr", "cart", "--draft"), "opened #1", "https://forge.invalid/acme/shop/pull/1")
	pull := r.forge.Now().Pulls[0]
	if pull.Title != "Keep the `cart`" || pull.Head != "cart" || pull.Base != "main" || !pull.Draft {
		t.Errorf("opened %+v", pull)
	}
	r.contains(pull.Body, "Keep the `cart`", "Carts are $(abandoned)", "- Write cart.txt")
	r.contains(r.Run("session", "show", "cart"), "#1 draft")
	r.contains(r.Try("doctor").Stdout, "gh version")

	tip := r.Commit(p.Worktree, "more", "more\n")
	again := sandbox.JSON[api.PullResult](r.Fleet, "session", "pr", "cart")
	if !again.Existed || again.PullRequest.Number != 1 || len(r.forge.Now().Pulls) != 1 || r.Git(r.origin, "rev-parse", "cart") != tip {
		t.Errorf("the second time gave %+v", again)
	}

	r.Git(p.Worktree, "commit", "--amend", "--message", "Rewritten")
	r.Git(r.checkout, "config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
	r.Refused("never forces", "session", "pr", "cart")
	if r.Git(r.origin, "rev-parse", "cart") != tip {
		t.Error("the push was forced")
	}

	r.Git(p.Worktree, "reset", "--hard", tip)
	r.forge.Change(func(s *forgetest.State) { s.Pulls[0].State = "CLOSED" })
	r.contains(r.Run("session", "pr", "cart"), "opened #2")
}

func TestRefusalsComeBeforeThePush(t *testing.T) {
	r := newRig(t)
	r.Puppet("plain", r.checkout)
	r.Refused("has no branch in a worktree", "session", "pr", "plain")
	p := r.Puppet("cart", r.checkout, "--branch", "cart")
	r.Refused("nothing to propose", "session", "pr", "cart")
	r.Write(filepath.Join(p.Worktree, "new"), "work\n")
	r.Refused("untracked files (new)", "session", "pr", "cart")
	r.Commit(p.Worktree, "new", "work\n")

	r.As(p.ID).Refused("only the person", "session", "pr", "cart")
	r.With("PATH="+t.TempDir()).Refused("gh, GitHub's command, is not on your PATH", "session", "pr", "cart")
	r.With(r.forge.LoggedOut()).Refused("gh auth login --hostname forge.invalid", "session", "pr", "cart")
	r.With(r.forge.LoggedOut(), "GH_ENTERPRISE_TOKEN=for-another-host").Refused("not logged in", "session", "pr", "cart")
	r.worker("stacked", "--base", "cart")
	r.Refused("not known to have the base, cart", "session", "pr", "stacked")

	r.Write(filepath.Join(r.origin, "hooks", "pre-receive"), "#!/bin/sh\necho closed for the night\nexit 1\n")
	r.Refused("closed for the night", "session", "pr", "cart")
	r.Git(r.checkout, "config", "remote.pushDefault", "mistyped")
	r.Refused("no remote to push to", "session", "pr", "cart")
	r.Git(r.checkout, "config", "--unset", "remote.pushDefault")
	r.Git(r.checkout, "remote", "set-url", "origin", r.origin)
	r.Refused("is not on GitHub", "session", "pr", "cart")
	r.Git(r.checkout, "remote", "remove", "origin")
	r.Refused("no remote to push to", "session", "pr", "cart")
	if asked, branches := r.forge.Now().Asked, r.Git(r.origin, "branch", "--format=%(refname:short)"); len(asked) > 0 || branches != "main" {
		t.Errorf("the forge was asked %q, and has %q", asked, branches)
	}
}

func TestAForkGetsThePushAndNoTokenIsStored(t *testing.T) {
	r := newRig(t)
	fork := r.forge.Remote(r.checkout, "mine", "me/shop")
	r.Git(r.checkout, "config", "remote.pushDefault", "mine")
	r.forge.Change(func(s *forgetest.State) {
		s.Pulls = []forgetest.Pull{{Repository: "acme/shop", HeadOwner: "stranger", Head: "fix", State: "OPEN"}}
	})
	r.worker("fix")
	byVariable := func(token string) *sandbox.Fleet {
		return r.With(r.forge.LoggedOut(), "GH_HOST="+forgetest.Host, "GH_ENTERPRISE_TOKEN="+token)
	}
	byVariable("expired").Refused("fix was pushed to mine, but", "session", "pr", "fix")
	r.contains(r.Run("session", "show", "fix"), "unknown: ", "Bad credentials")
	r.contains(byVariable(forgetest.Token).Run("session", "pr", "fix"), "to mine", "opened #2")
	if pull := r.forge.Now().Pulls[1]; pull.Repository != "acme/shop" || pull.HeadOwner != "me" || pull.Title != "Write fix.txt" {
		t.Errorf("opened %+v", pull)
	}
	if r.Git(fork, "branch", "--list", "fix") == "" || r.Git(r.origin, "branch", "--list", "fix") != "" {
		t.Error("the branch did not go to the fork alone")
	}
	_ = filepath.WalkDir(r.Home.State, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(forgetest.Token)) {
				t.Errorf("%s has the token", path)
			}
		}
		return nil
	})
}

func TestAnAliasOfSSHNamesItsHost(t *testing.T) {
	r := newRig(t)
	ssh, err := exec.LookPath("ssh")
	if err != nil {
		t.Fatal(err)
	}
	// ssh finds its settings by the user's entry in passwd, and not by HOME.
	settings := r.Write("ssh_config", "Host work\n  HostName "+forgetest.Host+"\n")
	r.Write("gh-bin/ssh", fmt.Sprintf("#!/bin/sh\nexec '%s' -F '%s' \"$@\"\n", ssh, settings))
	r.Git(r.checkout, "remote", "set-url", "origin", "git@work:acme/shop.git")
	r.worker("cart", "--base", "origin/main")
	r.contains(r.Run("session", "pr", "cart", "--dry-run"), "against main of forge.invalid/acme/shop")
}

func TestFollowingWhatTheAgentPushed(t *testing.T) {
	r := newRig(t)
	p := r.worker("cart")
	r.forge.Change(func(s *forgetest.State) {
		s.Pulls = []forgetest.Pull{{Repository: "acme/shop", HeadOwner: "acme", Head: "cart", State: "OPEN", Rollup: "PENDING"}}
	})
	p.Become(fleet.Working)
	r.Git(p.Worktree, "push", "origin", "cart")
	r.Git(p.Worktree, "pack-refs", "--all")
	p.Become(fleet.Waiting)
	r.await("cart", func(p api.PullRequest) bool { return p.Number == 1 && p.Checks == fleet.ChecksPending })

	// Nothing but the timer brings this.
	r.forge.Change(func(s *forgetest.State) { s.Pulls[0].Rollup, s.Pulls[0].Reviews = "SUCCESS", `{"state":"APPROVED"}` })
	last := r.await("cart", func(p api.PullRequest) bool { return p.Checks == fleet.ChecksPassed && p.Review == fleet.PullApproved })

	r.forge.Change(func(s *forgetest.State) { s.Refusal = "API rate limit exceeded" })
	r.KillDaemon()
	kept := r.await("cart", func(p api.PullRequest) bool { return strings.Contains(p.Error, "rate limit exceeded") })
	if last.Error = kept.Error; kept != last {
		t.Errorf("a failure made %+v of %+v", kept, last)
	}

	r.forge.Change(func(s *forgetest.State) { s.Refusal, s.Remaining, s.Pulls[0].Rollup = "", 2000, "FAILURE" })
	r.KillDaemon()
	r.await("cart", func(p api.PullRequest) bool {
		return p.Checks == fleet.ChecksFailed && strings.Contains(p.Error, "not asking until")
	})

	r.forge.Change(func(s *forgetest.State) { s.Remaining, s.Pulls[0].State = 5000, "MERGED" })
	r.KillDaemon()
	r.await("cart", func(p api.PullRequest) bool { return p.State == fleet.PullMerged && p.Error == "" })
}

func TestBranchesShareAQueryAndFailApart(t *testing.T) {
	r := newRig(t)
	for i := range 3 {
		r.worker(fmt.Sprint("w", i))
		r.Run("session", "pr", fmt.Sprint("w", i))
	}
	r.checkout = r.Repository("other")
	r.forge.Remote(r.checkout, "origin", "acme/missing")
	r.worker("lost")
	r.Refused("Could not resolve", "session", "pr", "lost")

	r.Run("daemon", "stop")
	r.forge.Change(func(s *forgetest.State) {
		s.Batches = nil
		for i := range s.Pulls {
			s.Pulls[i].Rollup = "SUCCESS"
		}
	})
	for i := range 3 {
		r.await(fmt.Sprint("w", i), func(p api.PullRequest) bool { return p.Checks == fleet.ChecksPassed && p.Error == "" })
	}
	r.contains(r.Session("lost").PullRequest.Error, "Could not resolve")
	if batches := r.forge.Now().Batches; !slices.Contains(batches, 4) {
		t.Errorf("the batches were %v", batches)
	}
}

func TestFeedbackGoesOnlyToAnAgent(t *testing.T) {
	r := newRig(t)
	r.worker("shell")
	r.Run("session", "pr", "shell")
	r.Refused("runs no agent", "session", "pr", "shell", "--feedback")

	program := r.Write("listener", "#!/bin/sh\nstty raw -echo\nprintf '\\033[?2004h\\033]7501;state=idle\\007'\nexec cat >\"$HOME/heard\"\n")
	r.Write(filepath.Join(r.Home.Config, "agents", "listener.toml"), fmt.Sprintf("command = [%q]\n", program))
	s := r.Spawn("--name", "cart", "--agent", "listener", r.checkout, "--branch", "cart")
	r.AwaitState("cart", fleet.Ready)
	r.Refused("has no pull request", "session", "pr", "cart", "--feedback")
	r.Commit(s.Worktree, "cart.go", "work\n")
	r.Run("session", "pr", "cart")
	r.Refused("no failed check", "session", "pr", "cart", "--feedback")

	r.forge.Change(func(s *forgetest.State) {
		p := &s.Pulls[1]
		p.Rollup = "FAILURE"
		p.Checks = `{"name":"unit","conclusion":"FAILURE","detailsUrl":"https://ci.invalid/7","summary":"TestTotal failed"}`
		p.Reviews = `{"state":"CHANGES_REQUESTED","body":"Use cents","author":{"login":"ann"}}`
		p.Threads = `{"path":"cart.go","line":12,"comments":{"nodes":[{"body":"This rounds","author":{"login":"ann"}}]}}`
	})
	r.As(s.ID).Refused("only the person", "session", "pr", "cart", "--feedback")
	r.Run("session", "pr", "cart", "--feedback")
	var heard []byte
	sandbox.Eventually(t, func() error {
		if heard, _ = os.ReadFile(filepath.Join(r.Dir, "heard")); !bytes.Contains(heard, []byte("that is all")) {
			return fmt.Errorf("the agent has heard %q", heard)
		}
		return nil
	})
	r.contains(string(heard), "#2", `"unit"`, "https://ci.invalid/7", "> TestTotal failed", "> Use cents", `"cart.go", line 12`, "> This rounds")
	r.contains(r.Run("session", "show", "cart"), "#2 open, checks failed, changes requested")
}
