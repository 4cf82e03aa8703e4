package agent

import (
	"context"
	"sync/atomic"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/home"
)

// Reader follows one launch through its adapter. A nil one stands for a program that has none.
// Read and Paths must not be called concurrently.
type Reader struct {
	launched launched
	follower follower
	// cannotWake is set once the agent's channel has failed.
	cannotWake atomic.Bool
}

// NewReader returns nil for a profile with no adapter.
func NewReader(h home.Home, p *Profile, process fleet.Process) *Reader {
	a, l := adapters[p.Adapter], launched{desk: desk.Of(h, process.Launch), pid: process.PID}
	if a == nil || !readJSON(l.desk.Path(launchRecordName), &l.launchRecord) {
		return nil
	}
	return &Reader{launched: l, follower: a.follow(l)}
}

// Read gives what the files say now.
func (r *Reader) Read(seen Seen) Account {
	if r == nil {
		return Account{}
	}
	return r.follower.read(seen)
}

// Paths are the folders and files that can change with no output. Some may not exist yet, and a
// Read may find others.
func (r *Reader) Paths() []string {
	if r == nil {
		return nil
	}
	return append(r.follower.files(), string(r.launched.desk))
}

// Letterbox is the folder in which a sandboxed agent leaves its requests, if it has one.
func (r *Reader) Letterbox() string {
	if r == nil {
		return ""
	}
	return r.launched.Letterbox
}

// Wake starts a turn through the agent's own channel, which leaves a draft alone. It reports false
// if the agent has none open.
func (r *Reader) Wake(ctx context.Context, conversation, message string) bool {
	return r != nil && !r.cannotWake.Load() && r.follower.wake(ctx, conversation, message)
}

// GiveUpWaking is for a channel that takes messages and starts no turn.
func (r *Reader) GiveUpWaking() { r.cannotWake.Store(true) }
