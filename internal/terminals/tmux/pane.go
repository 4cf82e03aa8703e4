package tmux

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"syscall"

	"director/fleet"
)

// Pane is the terminal of one launch. Each has a tmux session to itself, named after the launch,
// so that no reused pane id is ever acted on.
type Pane struct {
	Launch fleet.LaunchID
	PID    int
	Dead   bool
	// Code is the exit status, or Signal what ended the process, once tmux has collected it.
	Code   *int
	Signal syscall.Signal

	Width, Height    int
	CursorX, CursorY int
	Viewers          int
	// Scrolled means that somebody has the pane in copy mode.
	Scrolled bool
	Tag      []byte
	Title    string
}

const paneFormat = "#{session_name} #{pane_pid} #{pane_dead} #{pane_dead_status} #{pane_dead_signal} " +
	"#{pane_width} #{pane_height} #{session_attached} #{pane_in_mode} #{cursor_x} #{cursor_y} #{@tag} #{pane_title}"

func parsePane(line string) Pane {
	fields := strings.SplitN(line+strings.Repeat(" ", max(0, 12-strings.Count(line, " "))), " ", 13)
	number := func(i int) int {
		n, _ := strconv.Atoi(fields[i])
		return n
	}
	p := Pane{
		Launch: fleet.LaunchID(fields[0]), PID: number(1), Dead: number(2) != 0, Signal: syscall.Signal(number(4)),
		Width: number(5), Height: number(6), Viewers: number(7), Scrolled: number(8) != 0,
		CursorX: number(9), CursorY: number(10), Title: fields[12],
	}
	if code := number(3); fields[3] != "" {
		p.Code = &code
	}
	p.Tag, _ = base64.StdEncoding.DecodeString(fields[11])
	return p
}

// Target is how tmux's commands name a launch's terminal, and no other that begins the same.
func Target(launch fleet.LaunchID) string { return "=" + string(launch) + ":" }

// Panes lists every launch's terminal.
func (s *Server) Panes(ctx context.Context) ([]Pane, error) {
	lines, err := s.run(ctx, command{"list-panes", "-a", "-F", paneFormat})
	if errors.Is(err, ErrGone) {
		return nil, nil
	}
	var panes []Pane
	for _, line := range lines {
		if p := parsePane(line); p.Launch != keeperSession {
			panes = append(panes, p)
		}
	}
	return panes, err
}

func describe(launch fleet.LaunchID) command {
	return command{"list-panes", "-t", Target(launch), "-f", "#{pane_active}", "-F", paneFormat}
}

// Pane describes one terminal.
func (s *Server) Pane(ctx context.Context, launch fleet.LaunchID) (Pane, error) {
	lines, err := s.run(ctx, describe(launch))
	if err != nil {
		return Pane{}, err
	}
	return parsePane(lines[0]), nil
}

// Capture describes a terminal, and returns its lines at the same instant, with their colours
// and up to history lines of scrollback.
func (s *Server) Capture(ctx context.Context, launch fleet.LaunchID, history int) (Pane, []string, error) {
	lines, err := s.run(ctx, describe(launch),
		command{"capture-pane", "-p", "-e", "-t", Target(launch), "-S", strconv.Itoa(-history)})
	if err != nil {
		return Pane{}, nil, err
	}
	return parsePane(lines[0]), lines[1:], nil
}

// Open makes a terminal that runs the launcher, taps it, and returns the launcher's process id.
func (s *Server) Open(ctx context.Context, launch fleet.LaunchID, width, height int) (int, error) {
	if err := s.Start(ctx); err != nil {
		return 0, err
	}
	lines, err := s.run(ctx, command{
		"new-session", "-d", "-P", "-F", "#{pane_pid} #{pane_width} #{pane_height}", "-s", string(launch),
		"-x", strconv.Itoa(width), "-y", strconv.Itoa(height), helper("launch", string(launch)),
	}, tap(launch))
	if err != nil {
		return 0, err
	}
	var pid, gotWidth, gotHeight int
	if _, err := fmt.Sscan(lines[0], &pid, &gotWidth, &gotHeight); err != nil {
		return 0, fmt.Errorf("tmux described a new terminal as %q: %w", lines[0], err)
	}
	// tmux may prefer the size of a client, however small, that is looking at something else.
	if gotWidth != width || gotHeight != height {
		err = s.Resize(ctx, launch, width, height)
	}
	return pid, err
}

func tap(launch fleet.LaunchID) command {
	return command{"pipe-pane", "-O", "-t", Target(launch), helper("tap", string(launch))}
}

// Tap has the terminal's output sent to the daemon, in place of any earlier tap.
func (s *Server) Tap(ctx context.Context, launch fleet.LaunchID) error {
	_, err := s.run(ctx, tap(launch))
	return err
}

// Resize sets a size that lasts until somebody next looks at the terminal.
func (s *Server) Resize(ctx context.Context, launch fleet.LaunchID, width, height int) error {
	_, err := s.run(ctx,
		command{"resize-window", "-t", Target(launch), "-x", strconv.Itoa(width), "-y", strconv.Itoa(height)},
		command{"set-option", "-w", "-u", "-t", Target(launch), "window-size"})
	return err
}

// Mark sets the terminal's tag, and the label that its status line shows.
func (s *Server) Mark(ctx context.Context, launch fleet.LaunchID, tag []byte, label string) error {
	_, err := s.run(ctx,
		command{"set-option", "-t", Target(launch), "@tag", base64.StdEncoding.EncodeToString(tag)},
		command{"set-option", "-t", Target(launch), "--", "@label", strings.ReplaceAll(label, "#", "##")})
	return err
}

// Reap makes tmux collect its dead children. Some versions can miss the signal that one has ended.
func (s *Server) Reap() { s.Process().Signal(syscall.SIGCHLD) }

// Settle returns once tmux has dealt with the children that have ended. While it collects one it
// collects all, and closes a terminal whose last output the kernel may not have passed on yet.
func (s *Server) Settle(ctx context.Context) error {
	// tmux may give one answer before it turns to a signal, but not two.
	for range 2 {
		if _, err := s.run(ctx, command{"display-message", "-p", ""}); err != nil {
			return err
		}
	}
	return nil
}

// Kill closes a terminal. One that is gone already is no error.
func (s *Server) Kill(ctx context.Context, launch fleet.LaunchID) error {
	if _, err := s.run(ctx, command{"kill-session", "-t", Target(launch)}); !errors.Is(err, ErrGone) {
		return err
	}
	return nil
}
