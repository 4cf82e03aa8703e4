package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/system/console"
	"director/internal/system/smallfile"
	"director/internal/text"
	"director/tui/internal/drafts"
	"director/tui/internal/ui"
)

const (
	// saveDelay gathers the keys of a sentence into one write.
	saveDelay = 500 * time.Millisecond
	// minEditTime is less than a person needs to open an editor and close it.
	minEditTime = 300 * time.Millisecond
	// notFoundStatus is a shell's for a command that does not exist.
	notFoundStatus = 127
)

// typing serves the fields for long text: it saves their drafts, and runs the person's editor.
type typing struct {
	store    *drafts.Store
	dir      string
	runner   *runner
	status   *status
	terminal terminal
	env      environment

	saving bool
	// failed means that the last save did, and that the person has been told.
	failed bool
	// editing means that the person's editor has the terminal, or is about to.
	editing bool
}

// sync saves what has been typed. It also reads the file when the person comes from elsewhere, which may be another dashboard.
func (t *typing) sync(msg tea.Msg) tea.Cmd {
	_, cameBack := msg.(tea.FocusMsg)
	_, isKey := msg.(tea.KeyMsg)
	switch {
	case cameBack:
		return t.save
	case t.saving, !t.store.Unsaved(), t.failed && !isKey:
		return nil
	}
	t.saving = true
	return t.runner.after(saveDelay, func() tea.Cmd { return t.save })
}

func (t *typing) save() tea.Msg {
	err := t.store.Sync()
	return ui.Callback(func() tea.Cmd {
		if err != nil && !t.failed {
			t.status.fail(fmt.Errorf("drafts will not outlast this dashboard: %w", err))
		}
		t.saving, t.failed = false, err != nil
		return nil
	})
}

// edit lends the terminal to the person's editor, and gives done what they saved.
func (t *typing) edit(words string, done func(edited string)) tea.Cmd {
	t.editing = true
	editor := cmp.Or(strings.TrimSpace(t.env.getenv("VISUAL")), strings.TrimSpace(t.env.getenv("EDITOR")), "vi")
	return func() tea.Msg {
		edited, began := words, time.Now()
		err := t.terminal.Lend(t.runner.ctx, func() (err error) {
			edited, err = runEditor(t.runner.ctx, editor, t.dir, words)
			return err
		})
		if err != nil && edited != words {
			t.store.Remember(edited) // The dashboard may be ending, and then no callback runs.
		}
		took := time.Since(began)
		return ui.Callback(func() tea.Cmd {
			t.editing = false
			switch {
			case err != nil:
				t.status.fail(fmt.Errorf("the text is as it was: %w", err))
			case edited != words:
				done(edited)
			case took < minEditTime:
				t.status.inform(text.Line(editor) + " ended at once. An editor with a window of its own needs its option to wait.")
			}
			return nil
		})
	}
}

// runEditor returns what the file had at the end, even if the editor failed. As in git, the editor is a line for the shell.
func runEditor(ctx context.Context, editor, dir, words string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return words, err
	}
	file, err := os.CreateTemp(dir, "text-*.md")
	if err != nil {
		return words, err
	}
	_, err = file.WriteString(words + "\n")
	if err := errors.Join(err, file.Close()); err != nil {
		return words, errors.Join(err, os.Remove(file.Name()))
	}
	cmd := exec.Command("/bin/sh", "-c", editor+` "$@"`, "sh", file.Name())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err = console.RunEditor(ctx, cmd)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && exit.ExitCode() == notFoundStatus {
		err = fmt.Errorf("there is no editor %q: set VISUAL or EDITOR", editor)
	} else if err != nil {
		err = fmt.Errorf("%s failed (%w)", text.Line(editor), err)
	}
	data, readErr := smallfile.Read(file.Name(), fleet.MaxPromptBytes+1)
	if readErr != nil {
		return words, readErr // The file stays, as it may be too large and the only copy.
	}
	_ = os.Remove(file.Name()) // It is private.
	if string(data) == words+"\n" {
		return words, err
	}
	return strings.TrimRight(strings.ToValidUTF8(string(data), "\uFFFD"), "\r\n"), err
}
