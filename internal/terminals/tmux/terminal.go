package tmux

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/system/proc"
)

// Terminal is the terminal of one launch. It is a tmux session named after the launch, so that no
// reused pane id is ever acted on. It is safe for concurrent use.
type Terminal struct {
	Launch fleet.LaunchID
	server server
}

// target is how tmux's commands name a session, and no other that begins the same.
func target(launch fleet.LaunchID) string { return "=" + string(launch) + ":" }

func (t *Terminal) target() string { return target(t.Launch) }

// Address is what Viewer needs to show the terminal.
func (t *Terminal) Address() (socket, target string) { return t.server.socket, t.target() }

// Server is the tmux server that has the terminal. It may have ended.
func (t *Terminal) Server() proc.Process { return t.server.process }

// IsShared reports whether the terminal is on the shared server.
func (t *Terminal) IsShared() bool { return t.server.socket == t.server.home.TmuxSocket() }

// Open starts a server with one terminal, which runs the launcher and is tapped. It returns the
// launcher's process too. The size is a wish, and is never made too small to use.
//
// Until the terminal is kept, it and its server end with the launcher. So a daemon that dies
// meanwhile leaves nothing behind.
func (s *Servers) Open(ctx context.Context, launch fleet.LaunchID, size Size) (*Terminal, proc.Process, error) {
	t, size := &Terminal{launch, server{home: s.home, socket: s.socketOf(launch)}}, size.usable()
	// The size is a step of its own, as tmux 3.2 ignores the one that new-session is given.
	printed, err := s.start(ctx, t.server.socket, command{
		"new-session", "-d", "-P", "-F", "#{pid} #{pane_pid}", "-s", string(launch),
		s.home.Executable(), "_launch", s.home.Run, string(launch),
	}, t.resize(size), t.followViewers(), t.tap())
	var serverPID, launcherPID int
	var launcher proc.Process
	if err == nil {
		_, err = fmt.Sscan(printed, &serverPID, &launcherPID)
	}
	if err == nil {
		t.server.process, err = proc.Find(serverPID)
	}
	if err == nil {
		launcher, err = proc.Find(launcherPID)
	}
	if err != nil {
		s.bySocket(launch).killServer()
		return nil, launcher, err
	}
	return t, launcher, nil
}

// disarm keeps tmux from writing to a pane whose program has ended, which crashes 3.2 and 3.3. It
// would do so for a paste, and for a change of focus if the program had asked to hear of those.
// Only a reset forgets that wish, and it clears the screen too.
func (t *Terminal) disarm() []command {
	return []command{{"send-keys", "-R", "-t", t.target()}, {"select-pane", "-d", "-t", t.target()}}
}

func (t *Terminal) lastScreenBuffer() string { return string(t.Launch) + "-last" }

// disarmOnDeath has tmux itself save the last screen and disarm the pane, before a viewer can leave.
func (t *Terminal) disarmOnDeath() command {
	save := command{"capture-pane", "-e", "-b", t.lastScreenBuffer(), "-t", t.target(), "-S", strconv.Itoa(-KeptHistory)}
	return command{"set-hook", "-t", t.target(), "pane-died", script(append([]command{save}, t.disarm()...)...)}
}

func (t *Terminal) tap() command {
	return command{"pipe-pane", "-O", "-t", t.target(), helper("tap", string(t.Launch))}
}

// Tap has the terminal's output sent to the daemon, in place of any earlier tap.
func (t *Terminal) Tap(ctx context.Context) error {
	_, err := t.server.run(ctx, t.tap())
	return err
}

// Keep has the terminal outlast its program, with the exit status, until it is closed.
func (t *Terminal) Keep(ctx context.Context) error {
	_, err := t.server.run(ctx, command{"set-option", "-w", "-t", t.target(), "remain-on-exit", "on"})
	return err
}

// Mark sets the terminal's tag and the label that its status line shows, and has its last screen saved.
func (t *Terminal) Mark(ctx context.Context, tag []byte, label string, modifiedEnter bool) error {
	// As a script, since a tag can be longer than a command line.
	_, err := t.server.call(ctx, arguments([]command{t.describe(), {"source-file", "-"}}), script(
		t.disarmOnDeath(), t.restoreSizeOnLeaving(),
		command{"set-option", "-t", t.target(), "@tag", base64.StdEncoding.EncodeToString(tag)},
		command{"set-option", "-t", t.target(), "--", "@label", strings.ReplaceAll(label, "#", "##")})+"\n"+t.bindEnters(modifiedEnter))
	return err
}

// bindEnters gives the lines that pass Shift+Enter and Ctrl+Enter on, or that stop doing so. Agents ask
// for those by kitty's protocol, which tmux does not speak. On the shared server they would reach every program.
func (t *Terminal) bindEnters(pass bool) string {
	switch {
	case t.IsShared():
		return ""
	case pass:
		return `bind -n S-Enter send-keys -l "\e[13;2u"` + "\n" + `bind -n C-Enter send-keys -l "\e[13;5u"` + "\n"
	}
	return "unbind -qn S-Enter\nunbind -qn C-Enter\n"
}

// Tag returns what Mark has set, or nothing.
func (t *Terminal) Tag(ctx context.Context) ([]byte, error) {
	lines, err := t.server.run(ctx, command{"list-panes", "-t", t.target(), "-F", "#{@tag}"})
	tag, _ := base64.StdEncoding.DecodeString(strings.Join(lines, ""))
	return tag, err
}

// InFocus reports whether a person is looking at the terminal. A viewer whose own terminal reports
// no focus is taken to have it.
func (t *Terminal) InFocus(ctx context.Context) bool {
	flags, _ := t.server.run(ctx, command{"list-clients", "-t", t.target(), "-F", "#{client_flags}"})
	return strings.Contains(strings.Join(flags, " "), "focused")
}

// Reap makes tmux collect its dead children. Some versions can miss the signal that one has ended.
func (t *Terminal) Reap() { t.Server().Signal(syscall.SIGCHLD) }

// Resume wakes the server, if it is suspended.
func (t *Terminal) Resume() { t.Server().Signal(syscall.SIGCONT) }

// Settle returns once tmux has dealt with the children that have ended. While it collects one it
// collects all, and closes a terminal whose last output the kernel may not have passed on yet.
func (t *Terminal) Settle(ctx context.Context) error {
	// A call takes tmux several turns of its loop, and it deals with a signal within one.
	_, err := t.Pane(ctx)
	return err
}

// exitGrace is how long a server is given to see its viewers off.
const exitGrace = time.Second

// Close closes the terminal, and ends its server unless that is shared. One that is gone already is no error.
func (t *Terminal) Close(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, exitGrace)
	defer cancel()
	_, err := t.server.run(ctx, append(t.disarm(), command{"kill-session", "-t", t.target()})...)
	if !t.IsShared() {
		// With no session left the server exits, and its viewers leave with no error.
		if err == nil {
			_ = t.Server().Wait(ctx)
		}
		t.killServer()
		return nil
	}
	if err != nil && !errors.Is(err, ErrGone) {
		return err
	}
	_, _ = t.server.run(ctx, command{"set-hook", "-g", "-u", t.leavingHook()})
	t.Discard(ctx, Buffer(t.lastScreenBuffer()))
	return nil
}

func (t *Terminal) killServer() {
	t.Server().Signal(syscall.SIGKILL)
	_ = os.Remove(t.server.socket)
}
