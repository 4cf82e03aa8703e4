package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/tty"
)

// runProgram shows the model on the terminal, until the person quits or the model's context ends.
// Bubble Tea runs as one of the commands, so that the terminal is given back even if Update is stuck.
func runProgram(m *model, t *tty.TTY) error {
	ctx := m.runner.ctx
	if err := t.Take(ctx); err != nil {
		return err
	}
	defer t.Release()
	defer m.stage.pane.Close()
	// This runs first, so that no command uses the stage or the terminal after they are given up.
	defer m.runner.stop()

	keyboard := &tty.Keyboard{Input: t.Input(), Done: ctx.Done()}
	program := tea.NewProgram(teaModel{m, t}, tea.WithContext(ctx), tea.WithInput(keyboard),
		tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	keyboard.Send, m.runner.send = program.Send, program.Send
	m.stage.terminal, m.alerts.terminal, m.typing.terminal = t, t, t
	if m.appearance.followsBackground && !m.stage.framed {
		t.AskBackground()
	}
	ended := make(chan error, 2)
	m.runner.start(func() tea.Msg {
		ended <- t.Serve(ctx, program.Send)
		return nil
	})
	m.runner.start(func() tea.Msg {
		_, err := program.Run()
		ended <- err
		return nil
	})
	select {
	case err := <-ended:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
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
	// Lend gives the terminal to another program for as long as use runs. Update goes on, so
	// that other sessions still notify.
	Lend(ctx context.Context, use func() error) error
}
