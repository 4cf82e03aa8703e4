//go:build agents

package agenttest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

// rig is a Director whose user has all the agents, with a record of all that it has shown.
type rig struct {
	*sandbox.Fleet
	t       *testing.T
	stub    *modelstub.Server
	project string

	mu    sync.Mutex
	shown map[fleet.SessionID][]change
}

// change is a session at the moment when its state or its attention became another.
type change struct {
	api.Session
	at time.Time
}

func newRig(t *testing.T) *rig { return newRigFor(t, Account{}) }

// newRigFor fills in the account's folders and model.
func newRigFor(t *testing.T, account Account) *rig {
	r := &rig{t: t, stub: modelstub.Start(t), Fleet: sandbox.New(t), shown: map[fleet.SessionID][]change{}}
	r.project = filepath.Join(r.Dir, "project")
	must(t, os.Mkdir(r.project, 0o700))
	account.Home, account.Project, account.Model = r.Dir, r.project, r.stub.URL
	r.Env = r.Env.With(account.Create(t)...)
	r.Run("session", "list")
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	go func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			_ = api.Watch(ctx, r.Client(), r.record)
		}
	}()
	return r
}

// eachAgent runs a test for every agent, side by side as far as -parallel allows.
func eachAgent(t *testing.T, test func(*rig, Agent)) { eachOf(t, All, test) }

func eachOf(t *testing.T, agents []Agent, test func(*rig, Agent)) {
	t.Parallel()
	for _, a := range agents {
		t.Run(string(a.Name), func(t *testing.T) {
			t.Parallel()
			test(newRig(t), a)
		})
	}
}

func (r *rig) record(snapshot api.Snapshot) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range snapshot.Sessions {
		past := r.shown[s.ID]
		if n := len(past); n == 0 || past[n-1].State != s.State || past[n-1].Attention != s.Attention {
			r.shown[s.ID] = append(past, change{s, time.Now()})
		}
	}
	return nil
}

func (r *rig) history(id fleet.SessionID) []change {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.shown[id])
}

// asked waits until the model has had a request in a turn with the cue.
func (r *rig) asked(cue string) modelstub.Request {
	r.t.Helper()
	sandbox.Eventually(r.t, func() error {
		if len(r.stub.Requests(cue)) == 0 {
			return fmt.Errorf("the model was never sent %s", cue)
		}
		return nil
	})
	return r.stub.Requests(cue)[0]
}

// result waits until the model has been told what came of its first tool call in a turn with the cue.
func (r *rig) result(cue string) (heard string) {
	r.t.Helper()
	sandbox.Eventually(r.t, func() error {
		for _, request := range r.stub.Requests(cue) {
			if n := len(request.Results); n > 0 {
				heard = request.Results[n-1]
				return nil
			}
		}
		return fmt.Errorf("no tool has returned in %s", cue)
	})
	return heard
}

// made reports whether a command has made a file in the project.
func (r *rig) made(name string) bool {
	_, err := os.Stat(filepath.Join(r.project, name))
	return err == nil
}

// awaitFile is a command that runs until the test makes the file.
func awaitFile(name string) string { return "until [ -e " + name + " ]; do sleep 0.1; done" }

func (r *rig) touch(name string) { r.Write(filepath.Join(r.project, name), "") }
