package daemon_test

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"director/internal/api"
	"director/internal/letterbox"
	"director/internal/sandbox"
)

type letterboxLink string

func (l letterboxLink) Dial(ctx context.Context) (net.Conn, error) {
	return letterbox.Dial(ctx, string(l), sandbox.Patience, "{}")
}

func (letterboxLink) Upgrade(context.Context) error { return nil }

// On a host it would be a person, and outside its sandbox.
func TestASandboxedAgentReachesNoHost(t *testing.T) {
	t.Parallel()
	f := sandbox.New(t)
	stub := f.Write("stubs/codex", "#!/bin/sh\nexec cat\n")
	f.With("PATH="+filepath.Dir(stub)+":"+f.Env.Get("PATH")).Spawn("--agent", "codex")
	var client *api.Client
	sandbox.Eventually(t, func() error {
		folders, _ := filepath.Glob(filepath.Join(f.Env.Get("TMPDIR"), "director-*"))
		if len(folders) != 1 {
			return fmt.Errorf("got the letterboxes %q", folders)
		}
		client = api.Guest(letterboxLink(folders[0]))
		return nil
	})

	if _, err := api.Fleet.Call(t.Context(), client, api.None{}); err != nil {
		t.Fatal(err)
	}
	if _, err := api.Fleet.Call(t.Context(), client.On("big"), api.None{}); err == nil || !strings.Contains(err.Error(), "escalated permissions") {
		t.Errorf("got %v", err)
	}
}
