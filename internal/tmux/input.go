package tmux

import (
	"context"
	"fmt"
	"strings"

	"director/fleet"
)

// Paste puts text into a terminal as one paste, bracketed if the program asked for that.
func (s *Server) Paste(ctx context.Context, launch fleet.LaunchID, text string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	load := s.command(ctx, "load-buffer", "-b", string(launch), "-")
	load.Stdin = strings.NewReader(text)
	if complaint, err := load.CombinedOutput(); err != nil {
		return fmt.Errorf("tmux did not take the text: %w: %s", err, complaint)
	}
	_, err := s.run(ctx, command{"paste-buffer", "-d", "-p", "-b", string(launch), "-t", Target(launch)})
	return err
}

// Press sends keys by their tmux names, such as Enter or C-c.
func (s *Server) Press(ctx context.Context, launch fleet.LaunchID, keys ...string) error {
	_, err := s.run(ctx, append(command{"send-keys", "-t", Target(launch), "--"}, keys...))
	return err
}
