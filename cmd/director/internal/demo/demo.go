// Package demo runs a throwaway fleet of scripted sessions, under a real daemon and a real tmux.
package demo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"director/internal/agent"
	"director/internal/api/autostart"
	"director/internal/home"
)

const endTimeout = 30 * time.Second

// Play is a demo that is running.
type Play struct {
	Link autostart.Link
	// Captions tells the story as it happens. It must be read for the story to go on.
	Captions <-chan string

	dir  string
	stop context.CancelFunc
	over chan struct{}
}

// Begin starts the story in the background. It moves this process into the demo's folder and
// environment, since the daemon and the dashboard take theirs from it.
func Begin(ctx context.Context) (*Play, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "director-demo-")
	if err != nil {
		return nil, err
	}
	h := home.At(filepath.Join(dir, "fleet"))
	if err := errors.Join(h.Make(), unpack(dir), moveInto(dir)); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	env := agent.Env(os.Environ()).With(h.Variables()...)
	s := &story{link: autostart.Link{Home: h}, dir: dir, env: env, hasGit: env.Find("git") != "", captions: make(chan string)}
	p := &Play{Link: s.link, Captions: s.captions, dir: dir, over: make(chan struct{})}
	s.ctx, p.stop = context.WithCancel(ctx)
	go func() {
		defer close(p.over)
		s.tell()
	}()
	return p, nil
}

// End kills every process of the demo, and removes its files.
func (p *Play) End() error {
	p.stop()
	<-p.over
	ctx, cancel := context.WithTimeout(context.Background(), endTimeout)
	defer cancel()
	return errors.Join(autostart.Dismantle(ctx, p.Link.Home), os.RemoveAll(p.dir))
}
