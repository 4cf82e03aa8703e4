package tui

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"director/fleet"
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
	a.onDark, darkErr = loadTheme(folder, dark)
	a.onLight, lightErr = loadTheme(folder, light)
	a.setBackground(env.lightBackground())
	return a, cmp.Or(darkErr, lightErr)
}

func loadTheme(folder, name string) (ui.Theme, error) {
	theme, err := ui.LoadTheme(folder, name)
	if !errors.Is(err, fs.ErrNotExist) {
		return theme, err
	}
	names := []string{config.Auto, "dark", "light", "ansi"}
	files, _ := fs.Glob(os.DirFS(folder), "*.toml")
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file, ".toml"))
	}
	return theme, fmt.Errorf("there is no theme %q%s: use auto, dark, light or ansi, or write %s", name, fleet.DidYouMean(name, names), filepath.Join(folder, name+".toml"))
}

// setBackground changes the theme in place, so that every part that points to it follows.
func (a *appearance) setBackground(light bool) {
	a.light, a.theme = light, a.onDark
	if light {
		a.theme = a.onLight
	}
}
