package tui

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/charmbracelet/colorprofile"

	"director/fleet"
	"director/internal/stage"
)

// A stage needs tmux. So a dashboard that is outside tmux, when it first opens a session, starts
// a tmux of its own and hands over to a new dashboard in there.
const handoverVariable = "DIRECTOR_HANDOVER"

// handover lets the new dashboard go on where the old one was. The new one may be a later
// release, so the JSON names of these fields must not change.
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
	// DigestSince is where the digest begins.
	DigestSince time.Time `json:",omitzero"`
}

func (m *model) handover() handover {
	return handover{
		Arrangement: m.outline.arrangement, View: m.options.View, Host: m.options.Host, MapOpen: m.mapOpen(), Open: m.stage.pending,
		Settings: m.options.Home.Config, Light: m.appearance.light, Colours: m.appearance.encoder.Colours, DigestSince: m.absence.since,
	}
}

// runInFrame runs the new dashboard, and returns when that ends.
func runInFrame(ctx context.Context, options Options, h handover) error {
	state, err := json.Marshal(h)
	if err != nil {
		return err
	}
	launch := options.Launch
	launch.Env = append(slices.Clip(launch.Env), handoverVariable+"="+string(state))
	socket := filepath.Join(options.Home.Run, fmt.Sprint("frame", os.Getpid()))
	return stage.Frame(ctx, launch, socket, h.Colours == colorprofile.TrueColor)
}

// takeHandover returns the handover, or nil. It unsets the variable, so that no session inherits it.
func takeHandover() *handover {
	defer os.Unsetenv(handoverVariable)
	var h handover
	if json.Unmarshal([]byte(os.Getenv(handoverVariable)), &h) != nil || h.Arrangement.Folded == nil {
		return nil
	}
	return &h
}

func (m *model) takeOver(h handover) {
	m.options.View, m.options.Host = h.View, h.Host
	m.setMapOpen(h.MapOpen)
	m.outline.arrangement = h.Arrangement
	m.outline.selectLater(rowID{Session: h.Open})
	m.stage.resumeInFrame(h.Open)
}
