package agent

import (
	"cmp"

	"director/fleet"
	"director/internal/agent/screen"
)

// maxScreenLines is more than any terminal shows. What comes before them is scrollback.
const maxScreenLines = 1000

// Detect reads a saved screen and its title together, as they are weighed in a live session.
func Detect(p *Profile, lines []string, title string) screen.Reading {
	s := &Signals{Profile: p}
	s.See(lines[max(len(lines)-maxScreenLines, 0):], nil)
	s.SeeTitle(title)
	reading, status := s.screen, s.weigh()
	// An idle title says nothing about a screen that cannot be read.
	if status.Source == FromTitle && status.State != fleet.Ready && s.title.State != reading.State {
		reading.State, reading.Rule, reading.Kind = s.title.State, s.title.Rule, cmp.Or(status.BlockedOn, reading.Kind)
	}
	return reading
}
