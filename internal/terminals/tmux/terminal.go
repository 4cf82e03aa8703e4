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
	server *server
}

// target is how tmux's commands name a session, and no other that begins the same.
func target(launch fleet.LaunchID) string { return "=" + string(launch) + ":" }

func (t *Terminal) target() string { return target(t.Launch) }

// Address is what Viewer needs to show the terminal.
func (t *Terminal) Address() (socket, target string) { return t.server.socket, t.target() }

// Server is the tmux server that has the terminal. It may have ended.
func (t *Terminal) Server() proc.Process { return t.server.process() }

func (t *Terminal) isShared() bool { return t.server == t.server.all.shared }

// Open starts a server with one terminal, which runs the launcher and is tapped. It returns the
// launcher's process too. The size is a wish, and is never made too small to use.
func (s *Servers) Open(ctx context.Context, launch fleet.LaunchID, size Size) (*Terminal, proc.Process, error) {
	t := &Terminal{launch, s.ownServer(launch, proc.Process{})}
	launcher, err := t.open(ctx, size.usable())
	if err != nil {
		process := listenerOf(t.server.socket)
		t.server.current.Store(&process)
		t.endServer(ctx, 0)
		return nil, launcher, err
	}
	return t, launcher, nil
}

func (t *Terminal) open(ctx context.Context, size Size) (launcher proc.Process, err error) {
	all := t.server.all
	conf, err := all.prepare()
	if err != nil {
		return launcher, err
	}
	if err := t.server.attach(ctx, "-f", conf, "-C", "new-session", "-f", controlFlags, "-s", controlSession, "-x", "1", "-y", "1", ":"); err != nil {
		return launcher, err
	}
	lines, err := t.server.run(ctx, command{
		"new-session", "-d", "-P", "-F", "#{pid} #{pane_pid} #{pane_width} #{pane_height}", "-s", string(t.Launch),
		"-x", strconv.Itoa(size.Width), "-y", strconv.Itoa(size.Height), all.home.Executable(), "_launch", all.home.Run, string(t.Launch),
	}, t.tap(), t.disarmOnDeath())
	if err != nil {
		return launcher, err
	}
	var serverPID, launcherPID int
	var got Size
	if _, err := fmt.Sscan(lines[0], &serverPID, &launcherPID, &got.Width, &got.Height); err != nil {
		return launcher, fmt.Errorf("tmux described a new terminal as %q: %w", lines[0], err)
	}
	server, err := proc.Find(serverPID)
	if err != nil {
		return launcher, err
	}
	t.server.current.Store(&server)
	// tmux may prefer the size of a client, however small, that is looking at something else.
	if got != size {
		if _, err := t.server.run(ctx, resize(t.Launch, size)...); err != nil {
			return launcher, err
		}
	}
	return proc.Find(launcherPID)
}

// Adopt takes up a terminal that an earlier daemon opened.
func (t *Terminal) Adopt(ctx context.Context) error {
	if !t.isShared() && !t.server.hasClients() {
		return nil
	}
	_, err := t.server.run(ctx, t.disarmOnDeath())
	return err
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
	return command{"set-hook", "-t", t.target(), "pane-died", strings.TrimSpace(line(append([]command{save}, t.disarm()...)))}
}

func (t *Terminal) tap() command {
	return command{"pipe-pane", "-O", "-t", t.target(), helper("tap", string(t.Launch))}
}

// Tap has the terminal's output sent to the daemon, in place of any earlier tap.
func (t *Terminal) Tap(ctx context.Context) error {
	_, err := t.server.run(ctx, t.tap())
	return err
}

// Mark sets the terminal's tag, and the label that its status line shows.
func (t *Terminal) Mark(ctx context.Context, tag []byte, label string) error {
	_, err := t.server.run(ctx,
		command{"set-option", "-t", t.target(), "@tag", base64.StdEncoding.EncodeToString(tag)},
		command{"set-option", "-t", t.target(), "--", "@label", strings.ReplaceAll(label, "#", "##")})
	return err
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
	if !t.server.hasClients() {
		return false
	}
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
	// tmux may give one answer before it turns to a signal, but not two.
	for range 2 {
		if _, err := t.server.run(ctx, command{"display-message", "-p", ""}); err != nil {
			return err
		}
	}
	return nil
}

// exitGrace is how long a server is given to see its viewers off.
const exitGrace = time.Second

// Close closes the terminal, and ends its server unless that is shared. One that is gone already is no error.
func (t *Terminal) Close(ctx context.Context) error {
	closing := append(t.disarm(), command{"kill-session", "-t", t.target()})
	if t.isShared() {
		_, err := t.server.run(ctx, closing...)
		t.Discard(ctx, Buffer(t.lastScreenBuffer()))
		if errors.Is(err, ErrGone) {
			return nil
		}
		return err
	}
	asking, cancel := context.WithTimeout(ctx, exitGrace)
	defer cancel()
	// With no session left the server exits, and its viewers leave with no error.
	_, _ = t.server.run(asking, append(closing, command{"kill-session", "-t", target(controlSession)})...)
	t.endServer(asking, exitGrace)
	return nil
}

// endServer kills the terminal's own server, unless that exits within the grace.
func (t *Terminal) endServer(ctx context.Context, grace time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	if t.Server().Wait(ctx) != nil {
		t.Server().Signal(syscall.SIGKILL)
	}
	_ = os.Remove(t.server.socket)
}
