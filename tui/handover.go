package tui

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"director/fleet"
	"director/internal/stage"
)

// A stage needs tmux. So a dashboard that is outside tmux, when it first opens a session, starts
// a tmux of its own and hands over to a new dashboard in there.
const handoverVariable = "DIRECTOR_HANDOVER"

// handover is what lets the new dashboard go on where the old one was.
type handover struct {
	Arrangement arrangement
	View        View
	Host        string
	MapOpen     bool
	Open        fleet.SessionID
	// Settings is the folder of the settings, which in a demo is not the fleet's.
	Settings string
	Light    bool
	Colours  colorprofile.Profile
}

func (m *model) handOver(ctx context.Context) error {
	state, err := json.Marshal(handover{m.outline.arrangement, m.options.View, m.options.Host, m.mapOpen, m.stage.pending, m.options.Home.Config, m.appearance.light, m.appearance.encoder.Colours})
	if err != nil {
		return err
	}
	launch := m.options.Launch
	launch.Env = append(slices.Clip(launch.Env), handoverVariable+"="+string(state))
	socket := filepath.Join(m.options.Home.Run, fmt.Sprint("frame", os.Getpid()))
	return stage.Frame(ctx, launch, socket, m.appearance.encoder.Colours == colorprofile.TrueColor)
}

// takeHandover removes it from the environment, so that no session inherits it.
func takeHandover() *handover {
	defer os.Unsetenv(handoverVariable)
	var h handover
	if json.Unmarshal([]byte(os.Getenv(handoverVariable)), &h) != nil || h.Arrangement.Folded == nil {
		return nil
	}
	return &h
}

func (m *model) takeOver(h handover) {
	m.outline.arrangement, m.outline.wanted = h.Arrangement, rowID{Session: h.Open}
	m.options.View, m.options.Host, m.mapOpen = h.View, h.Host, h.MapOpen
	m.stage.pending, m.stage.askedAt, m.stage.framed = h.Open, m.env.now(), true
}
