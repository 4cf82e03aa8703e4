package daemon_test

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"director/internal/agent/letterbox"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

type letterboxLink string

func (l letterboxLink) Dial(ctx context.Context) (net.Conn, error) {
	return letterbox.Dial(ctx, string(l), sandbox.Timeout, "{}")
}

func (letterboxLink) Upgrade(context.Context) error { return nil }

// sandboxed runs a command that starts a stand-in for Codex, and returns the client that it would have.
func sandboxed(f *sandbox.Fleet, args ...string) (client *api.Client) {
	stub := f.Write("stubs/codex", "#!/bin/sh\nexec cat\n")
	f.With("PATH=" + filepath.Dir(stub) + ":" + f.Env.Get("PATH")).Run(append(args, "--agent", "codex")...)
	sandbox.Eventually(f.T, func() error {
		folders, _ := filepath.Glob(filepath.Join(f.Env.Get("TMPDIR"), "director-*"))
		if len(folders) != 1 {
			return fmt.Errorf("got the letterboxes %q", folders)
		}
		client = api.Guest(letterboxLink(folders[0]))
		return nil
	})
	return client
}

func needsApproval(err error) bool {
	return err != nil && strings.Contains(err.Error(), "escalated permissions")
}

// On a host it would be a person, and outside its sandbox.
func TestASandboxedAgentReachesNoHost(t *testing.T) {
	client := sandboxed(newFleet(t), "session", "spawn")
	_, err := api.Fleet.Call(t.Context(), client, api.None{})
	must(t, err)
	_, err = api.Fleet.Call(t.Context(), client.On("big"), api.None{})
	equal(t, needsApproval(err), true)
}

func TestASandboxedAuthorCannotHaveItsCodeSetUp(t *testing.T) {
	f := newFleet(t)
	client := sandboxed(f, "workflow", "run", "standalone-with-review", f.Repository("repo"), "--prompt", "Fix it", "--reviewer", "shell")
	f.Commit(f.Session("1").Dir, "file", "content")
	f.Configure("worktrees.setup = 'make'")
	_, err := api.Submit.Call(t.Context(), client, api.RunRef{Run: "self"})
	equal(t, needsApproval(err), true)
	f.Configure("")
	_, err = api.Submit.Call(t.Context(), client, api.RunRef{Run: "self"})
	must(t, err)
}
