package tmux

import (
	"context"
	"strings"

	"director/fleet"
)

// InFocus returns the terminals that a person is looking at. A viewer whose terminal reports no
// focus is taken to have it.
func (s *Server) InFocus(ctx context.Context) (map[fleet.LaunchID]bool, error) {
	clients, err := s.run(ctx, command{"list-clients", "-F", "#{client_session} #{client_flags}"})
	focused := map[fleet.LaunchID]bool{}
	for _, client := range clients {
		if launch, flags, _ := strings.Cut(client, " "); strings.Contains(flags, "focused") {
			focused[fleet.LaunchID(launch)] = true
		}
	}
	return focused, err
}
