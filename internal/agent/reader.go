package agent

import (
	"context"
	"os"
	"sync/atomic"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/home"
)

// Reader follows one launch through its agent's adapter. With no adapter it finds nothing.
// Read, Paths, Follow and Unfollow must not be called concurrently.
type Reader struct {
	// launched is as Director started it.
	launched launched
	current  atomic.Pointer[follower]
	// cannotWake is set once the agent's channel has failed.
	cannotWake atomic.Bool
}

// NewReader follows the agent that Director launched, if it did.
func NewReader(h home.Home, p *Profile, process fleet.Process) *Reader {
	r := &Reader{launched: launched{desk: desk.Of(h, process.Launch), pid: process.PID}}
	if a := adapters[p.Adapter]; a != nil && readJSON(r.launched.desk.Path(launchRecordName), &r.launched.launchRecord) {
		r.set(a.follow(r.launched))
	} else {
		r.Unfollow()
	}
	return r
}

func (r *Reader) set(f follower) { r.current.Store(&f) }

func (r *Reader) follower() follower { return *r.current.Load() }

// Follow turns to the agent's own process and folder, which a wrapper may have made others than planned.
func (r *Reader) Follow(running Running, dir string) {
	l := r.launched
	l.pid, l.Folder = running.Process.PID, running.Profile.folder(Env{"HOME=" + os.Getenv("HOME")}.With(running.Process.Environment()...), dir)
	if l != r.launched {
		r.set(adapters[running.Profile.Adapter].follow(l))
	}
}

// Unfollow is for a guest that has left.
func (r *Reader) Unfollow() { r.set(noFollower{}) }

type noFollower struct{ launched }

func (noFollower) read(Seen) Account { return Account{} }

// Read gives what the files say now.
func (r *Reader) Read(seen Seen) Account { return r.follower().read(seen) }

// Paths are the folders and files that can change with no output. Some may not exist yet, and a
// Read may find others.
func (r *Reader) Paths() []string {
	if r.launched.Launched.IsZero() {
		return r.follower().files()
	}
	return append(r.follower().files(), string(r.launched.desk))
}

// Letterbox is the folder in which a sandboxed agent leaves its requests, if it has one.
func (r *Reader) Letterbox() string { return r.launched.Letterbox }

// Wake starts a turn through the agent's own channel, which leaves a draft alone. It reports false
// if the agent has none open.
func (r *Reader) Wake(ctx context.Context, conversation, message string) bool {
	return !r.cannotWake.Load() && r.follower().wake(ctx, conversation, message)
}

// GiveUpWaking is for a channel that takes messages and starts no turn.
func (r *Reader) GiveUpWaking() { r.cannotWake.Store(true) }
