package tmux

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"director/fleet"
)

// Buffer names text that tmux holds for one paste. Pasting uses it up in the same instant, so
// whether it is still there tells a later daemon whether the text went in.
type Buffer string

// Load puts text into a buffer.
func (s *Server) Load(ctx context.Context, buffer Buffer, text string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	load := s.command(ctx, "load-buffer", "-b", string(buffer), "-")
	load.Stdin = strings.NewReader(text)
	if complaint, err := load.CombinedOutput(); err != nil {
		return fmt.Errorf("tmux did not take the text: %w: %s", err, complaint)
	}
	return nil
}

// LoadEnter puts the Enter key into a buffer.
func (s *Server) LoadEnter(ctx context.Context, buffer Buffer) error {
	_, err := s.run(ctx, command{"set-buffer", "-b", string(buffer), "\r"})
	return err
}

// Holds reports whether a buffer has yet to be pasted.
func (s *Server) Holds(ctx context.Context, buffer Buffer) (bool, error) {
	names, err := s.run(ctx, command{"list-buffers", "-F", "#{buffer_name}"})
	return slices.Contains(names, string(buffer)), err
}

// Discard drops buffers, if they are there.
func (s *Server) Discard(ctx context.Context, buffers ...Buffer) {
	for _, buffer := range buffers {
		_, _ = s.run(ctx, command{"delete-buffer", "-b", string(buffer)})
	}
}

// Paste puts a buffer into a terminal as one paste, bracketed if the program asked for that.
func (s *Server) Paste(ctx context.Context, launch fleet.LaunchID, buffer Buffer) error {
	_, err := s.run(ctx, command{"paste-buffer", "-d", "-p", "-b", string(buffer), "-t", Target(launch)})
	return err
}

// Type puts a buffer into a terminal as if its keys were pressed.
func (s *Server) Type(ctx context.Context, launch fleet.LaunchID, buffer Buffer) error {
	_, err := s.run(ctx, command{"paste-buffer", "-d", "-b", string(buffer), "-t", Target(launch)})
	return err
}

// Press sends keys to the program by their tmux names, such as Enter or C-c. It leaves copy mode,
// which would take them for its own.
func (s *Server) Press(ctx context.Context, launch fleet.LaunchID, keys ...string) error {
	_, err := s.run(ctx,
		command{"copy-mode", "-q", "-t", Target(launch)},
		append(command{"send-keys", "-t", Target(launch), "--"}, keys...))
	return err
}
