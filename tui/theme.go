package tui

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"

	"director/assets"
	"director/internal/config/tomlfile"
	"director/internal/text/grid"
)

// theme is a file in assets/themes, or in the user's themes folder.
type theme struct {
	// Base is the built-in theme that gives the colours which a user's theme leaves out.
	Base string `toml:"base"`

	Text  ink `toml:"text"`
	Muted ink `toml:"muted"`
	Faint ink `toml:"faint"`

	Rule   ink `toml:"rule"`
	Band   ink `toml:"band"`
	OnBand ink `toml:"on_band"`
	Accent ink `toml:"accent"`

	NeedsYou ink `toml:"needs_you"`
	Working  ink `toml:"working"`
	SubAgent ink `toml:"sub_agent"`
	Ready    ink `toml:"ready"`
	Snoozed  ink `toml:"snoozed"`
	Exited   ink `toml:"exited"`
	Crashed  ink `toml:"crashed"`

	Warning ink `toml:"warning"`
	Added   ink `toml:"added"`
	Removed ink `toml:"removed"`
}

// loadTheme reads the user's theme of that name, or else the built-in one.
func loadTheme(folder, name string) (theme, error) {
	path := filepath.Join(folder, name+".toml")
	builtIn, missing := builtInTheme(name)
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && missing != nil:
		return theme{}, fmt.Errorf("there is no theme %q: use auto, dark, light or ansi, or write %s", name, path)
	case errors.Is(err, fs.ErrNotExist):
		return builtIn, nil
	case err != nil:
		return theme{}, err
	}
	t := theme{Base: name}
	if missing != nil {
		t.Base = "dark"
	}
	if err := tomlfile.Decode(path, data, &t); err != nil {
		return theme{}, err
	}
	if t, err = builtInTheme(t.Base); err != nil {
		return theme{}, fmt.Errorf("%s: base must be dark, light or ansi", path)
	}
	err = tomlfile.Decode(path, data, &t)
	return t, err
}

func builtInTheme(name string) (t theme, err error) {
	data, err := assets.Files.ReadFile("themes/" + name + ".toml")
	if err == nil {
		err = tomlfile.Decode(name, data, &t)
	}
	return t, err
}

// ink is a way to write text.
type ink struct{ style grid.Style }

var hexColour = regexp.MustCompile(`^#[[:xdigit:]]{6}$`)

func (i *ink) UnmarshalText(text []byte) error {
	number, err := strconv.ParseUint(string(text), 10, 8)
	switch {
	case len(text) == 0:
		i.style.Fg = nil
	case hexColour.Match(text):
		i.style.Fg = ansi.XParseColor(string(text))
	case err != nil:
		return fmt.Errorf(`%q is not a colour: use "#RRGGBB", "0" to "255", or ""`, text)
	case number < 16:
		i.style.Fg = ansi.BasicColor(number)
	default:
		i.style.Fg = ansi.IndexedColor(number)
	}
	return nil
}

func (i ink) bold() ink {
	i.style.Attrs |= cellbuf.BoldAttr
	return i
}

func (i ink) of(text string) span { return span{i, text} }

// lipgloss is the ink as Bubbles' components take it.
func (i ink) lipgloss() lipgloss.Style {
	style := lipgloss.NewStyle().Bold(i.style.Attrs&cellbuf.BoldAttr != 0)
	switch colour := i.style.Fg.(type) {
	case nil:
		return style
	case ansi.BasicColor:
		return style.Foreground(lipgloss.ANSIColor(colour))
	case ansi.IndexedColor:
		return style.Foreground(lipgloss.ANSIColor(colour))
	default:
		r, g, b, _ := colour.RGBA()
		return style.Foreground(lipgloss.Color(fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)))
	}
}
