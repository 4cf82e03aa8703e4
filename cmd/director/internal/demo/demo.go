// Package demo runs a throwaway fleet of scripted sessions, under a real daemon and a real tmux.
package demo

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"time"

	"director/internal/agent"
	"director/internal/api/autostart"
	"director/internal/home"
)

//go:embed actor.sh
var actorScript []byte

// With a profile, the actors count as agents: they are woken, lead, and stand for their Workers.
const (
	actor        = "actor"
	actorProfile = `title = "An actor of the demo"
command = ["/bin/sh"]
launch.env = { DEMO_DIRECTOR = "{director}" }
`
)

// Those that work throughout also keep a log, from which Claude Code's adapter counts what they spend.
// They take no prompts, as they draw no input box.
const (
	spender        = "spender"
	spenderProfile = `title = "An actor of the demo that spends"
adapter = "claude"
command = ["/bin/sh", "-c", 'while [ "${1##*/}" != actor.sh ]; do shift || exit; done; exec /bin/sh "$@"', "spender"]
launch.env = { DEMO_CONVERSATION = "{conversation}" }
`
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

// Begin starts the story in the background. The sessions start from env.
func Begin(ctx context.Context, env []string) (*Play, error) {
	dir, err := os.MkdirTemp("", "director-demo-")
	if err != nil {
		return nil, err
	}
	h := home.At(filepath.Join(dir, "fleet"))
	// The spenders' logs and letterboxes go with the demo's folder.
	env = agent.Env(env).With(h.Variables()...).With("CLAUDE_CONFIG_DIR="+dir, "TMPDIR="+dir)
	s := &story{link: autostart.Link{Home: h}, dir: dir, env: env, captions: make(chan string)}
	profiles := filepath.Join(h.Config, "agents")
	if err := errors.Join(
		h.Make(),
		os.WriteFile(h.ConfigFile(), []byte("default_agent = \"shell\"\nnotify.desktop = false\n"), 0o600),
		os.WriteFile(s.script(), actorScript, 0o600),
		os.MkdirAll(profiles, 0o700),
		os.WriteFile(filepath.Join(profiles, actor+".toml"), []byte(actorProfile), 0o600),
		os.WriteFile(filepath.Join(profiles, spender+".toml"), []byte(spenderProfile), 0o600),
	); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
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
