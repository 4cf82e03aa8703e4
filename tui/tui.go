// Package tui is Director's dashboard: the rail, the cockpit around it, and the fleet map.
//
// It renders snapshots and sends intents. Roles and colours come from the daemon, and are never
// worked out here. Update and View do no I/O.
package tui

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/config"
	"director/internal/home"
	"director/internal/stage"
	_ "director/tui/internal/noquery" // Its init must run before Bubble Tea's.
	"director/tui/internal/tty"
)

// View is what the dashboard opens on.
type View string

// The views.
const (
	// Cockpit is the rail, with the selected session's screen beside it where there is room.
	Cockpit View = "cockpit"
	// Rail is the rail alone, at any width.
	Rail View = "rail"
	// Map is a card for each mission.
	Map View = "map"
)

// Options says what to show, and how.
type Options struct {
	View View
	// Client reaches this machine's daemon, and through it every host.
	Client *api.Client
	// Host, if set, is the only machine whose sessions are shown.
	Host   string
	Home   home.Home
	Config config.Config
	// Launch runs Director in another pane, on the same fleet.
	Launch stage.Launch
	// Captions, if set, are shown above the keys, each until the next.
	Captions <-chan string
}

// Run shows the dashboard on the terminal until the person quits or the context ends.
func Run(ctx context.Context, options Options) (err error) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	env := currentEnvironment()
	if env.handover != nil {
		options.Home.Config = env.handover.Settings
		if options.Config, err = config.Load(options.Home.ConfigFile()); err != nil {
			return err
		}
	}
	m, err := newModel(options, env)
	if err != nil {
		return err
	}
	terminal, err := tty.New(options.Config.Dashboard.Mouse)
	if err != nil {
		return err
	}
	if err := show(ctx, m, terminal); err != nil || !m.stage.wantsFrame {
		return err
	}
	return m.handOver(ctx)
}

// Check reports what in the settings would keep the dashboard from opening: a theme or a key.
func Check(h home.Home, settings config.Config) error {
	_, err := newModel(Options{Home: h, Config: settings}, environment{})
	return err
}

func show(ctx context.Context, m *model, terminal *tty.TTY) error {
	if err := terminal.Take(); err != nil {
		return err
	}
	defer terminal.Release()
	defer m.stage.pane.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	keyboard := &tty.Keyboard{File: os.Stdin}
	program := tea.NewProgram(shown{m, terminal}, tea.WithContext(ctx), tea.WithInput(keyboard),
		tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	keyboard.Send = program.Send
	m.ctx, m.send, m.terminal = ctx, program.Send, borrowed{program, terminal}
	if m.followsBackground && !m.stage.framed {
		terminal.AskBackground()
	}
	go terminal.Serve(ctx, program.Send)
	if _, err := program.Run(); err != nil && ctx.Err() == nil && !errors.Is(err, syscall.EIO) {
		return err
	}
	return nil
}

// shown is the model as Bubble Tea runs it. Each frame is left for the terminal's goroutine to write.
type shown struct {
	*model
	terminal *tty.TTY
}

func (s shown) Update(msg tea.Msg) (tea.Model, tea.Cmd) { return s, s.update(msg) }

func (s shown) View() string {
	if s.screen.Width() > 0 {
		s.terminal.Show(tty.Frame{Rows: s.encoder.Encode(s.draw()), Title: s.title()})
	}
	return ""
}

// terminal is what commands may do with the dashboard's terminal.
type terminal interface {
	// Say writes a sequence that draws nothing.
	Say(sequence string)
	// Lend gives the terminal to another program for as long as use runs.
	Lend(use func() error) error
}

// borrowed lends the terminal while the dashboard goes on, so that it still rings for other sessions.
type borrowed struct {
	program *tea.Program
	*tty.TTY
}

func (b borrowed) Lend(use func() error) error {
	if err := b.program.ReleaseTerminal(); err != nil {
		return err
	}
	b.Release()
	err := errors.Join(use(), b.Take(), b.program.RestoreTerminal())
	b.program.Send(b.Size())
	return err
}
