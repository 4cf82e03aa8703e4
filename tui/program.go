package tui

import (
	"context"
	"errors"
	"os"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/tty"
)

// runProgram shows the model on the terminal, until the person quits or the model's context ends.
func runProgram(m *model, t *tty.TTY) error {
	if err := t.Take(); err != nil {
		return err
	}
	defer t.Release()
	defer m.stage.pane.Close()
	// This runs first, so that no command uses the stage or the terminal after they are given up.
	defer m.runner.stop()

	ctx, keyboard := m.runner.ctx, &tty.Keyboard{File: os.Stdin}
	program := tea.NewProgram(teaModel{m, t}, tea.WithContext(ctx), tea.WithInput(keyboard),
		tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	keyboard.Send, m.runner.send = program.Send, program.Send
	m.stage.terminal, m.alerts.terminal = programTerminal{t, program}, programTerminal{t, program}
	if m.appearance.followsBackground && !m.stage.framed {
		t.AskBackground()
	}
	m.runner.start(func() tea.Msg {
		t.Serve(ctx, program.Send)
		return nil
	})
	if _, err := program.Run(); err != nil && ctx.Err() == nil && !errors.Is(err, syscall.EIO) {
		return err
	}
	return nil
}

// teaModel adapts the model to Bubble Tea. Its commands go to the runner, and its frames to the terminal.
type teaModel struct {
	model *model
	tty   *tty.TTY
}

func (t teaModel) Init() tea.Cmd {
	t.model.runner.start(t.model.init())
	return nil
}

func (t teaModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	t.model.runner.start(t.model.update(msg))
	return t, nil
}

func (t teaModel) View() string {
	if m := t.model; m.screen.Width() > 0 {
		t.tty.Show(tty.Frame{Rows: m.appearance.encoder.Encode(m.draw()), Title: m.title()})
	}
	return ""
}

// terminal is what commands may do with the dashboard's terminal.
type terminal interface {
	// Say writes a sequence that draws nothing.
	Say(sequence string)
	// Lend gives the terminal to another program for as long as use runs.
	Lend(ctx context.Context, use func() error) error
}

// programTerminal lends the terminal without pausing Update, so that other sessions still notify.
type programTerminal struct {
	*tty.TTY
	program *tea.Program
}

func (t programTerminal) Lend(ctx context.Context, use func() error) error {
	if err := t.program.ReleaseTerminal(); err != nil {
		return err
	}
	t.Release()
	err := use()
	if ctx.Err() != nil {
		// The dashboard is quitting. Restoring would start a keyboard reader that nothing stops.
		return err
	}
	err = errors.Join(err, t.Take(), t.program.RestoreTerminal())
	t.program.Send(t.Size())
	return err
}
