package tui

import (
	"cmp"
	"path/filepath"

	"github.com/charmbracelet/colorprofile"

	"director/internal/config"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// appearance is the theme in use, and the encoder that fits frames to this terminal.
type appearance struct {
	theme   ui.Theme
	encoder grid.Encoder

	followsBackground bool
	light             bool
	onDark, onLight   ui.Theme
}

// asciiStandIns holds every character that the dashboard draws with, and some that agents do.
var asciiStandIns = map[string]string{
	"●": "!", "◐": "*", "○": "o", "◇": "+", "·": ".", "✕": "x", "◎": "&", "‖": "=",
	"▾": "v", "▸": ">", "▌": ">", "✓": "+", "…": "~", "↑": "^", "↓": "v", "←": "<", "→": ">", "‹": "<", "›": ">",
	"─": "-", "│": "|", "├": "|", "└": "`", "┬": "+", "┴": "+", "╭": "+", "╮": "+", "╰": "+", "╯": "+",
	"━": "=", "┃": "#", "−": "-", "❯": ">", "✉": "@", "•": "-", "▲": "^", "»": "\"", "⚡": "><",
	"▁": "_", "▂": "_", "▃": "_", "▄": "=", "▅": "=", "▆": "#", "▇": "#", "█": "#",
}

func newAppearance(settings config.Dashboard, configFolder string, env environment) (*appearance, error) {
	a := &appearance{encoder: grid.Encoder{Colours: env.colours(settings.Colors)}}
	if env.ascii(settings.Glyphs) {
		a.encoder.StandIns = asciiStandIns
	}
	dark, light := settings.Theme, settings.Theme
	switch {
	case settings.Theme != config.Auto:
	case a.encoder.Colours <= colorprofile.ANSI:
		dark, light = "ansi", "ansi"
	default:
		dark, light, a.followsBackground = "dark", "light", true
	}
	folder := filepath.Join(configFolder, "themes")
	var darkErr, lightErr error
	a.onDark, darkErr = ui.LoadTheme(folder, dark)
	a.onLight, lightErr = ui.LoadTheme(folder, light)
	a.setBackground(env.lightBackground())
	return a, cmp.Or(darkErr, lightErr)
}

// setBackground changes the theme in place, so that every part that points to it follows.
func (a *appearance) setBackground(light bool) {
	a.light, a.theme = light, a.onDark
	if light {
		a.theme = a.onLight
	}
}
