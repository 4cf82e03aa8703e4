package tmux

import (
	"context"
	"strings"
)

var keySpelling = strings.NewReplacer("ctrl+", "C-", "alt+", "M-")

// KeyName is tmux's name for a key of the settings, such as ctrl+] or f12.
func KeyName(key string) string {
	if !strings.Contains(key, "+") {
		return strings.ToUpper(key)
	}
	return keySpelling.Replace(key)
}

// BindBack makes the keys the only ones that leave a session, and names them on its status line.
func (t *Terminal) BindBack(ctx context.Context, keys []string) error {
	old, err := t.server.run(ctx, command{"display-message", "-p", "#{@back-keys}"})
	if err != nil {
		return err
	}
	var names, shown []string
	for _, key := range keys {
		names = append(names, KeyName(key))
		if !strings.Contains(key, "+") {
			key = KeyName(key)
		}
		shown = append(shown, "#[nodim,bold]"+key+"#[nobold,dim]")
	}
	commands := []command{
		{"set-option", "-g", "@back-keys", strings.Join(names, " ")},
		{"set-option", "-g", "@back", strings.Join(shown, " or ")},
	}
	for _, table := range []string{"root", "copy-mode", "copy-mode-vi"} {
		for name := range strings.FieldsSeq(old[0]) {
			commands = append(commands, command{"unbind-key", "-T", table, name})
		}
		for _, name := range names {
			commands = append(commands, command{"bind-key", "-T", table, name, "detach-client"})
		}
	}
	_, err = t.server.run(ctx, commands...)
	return err
}
