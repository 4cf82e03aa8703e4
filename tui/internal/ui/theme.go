package ui

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"director/assets"
	"director/internal/config/tomlfile"
)

// Theme is the colours of the dashboard. It is read from assets/themes, or from the user's themes folder.
type Theme struct {
	// Base is the built-in theme that gives the colours which a user's theme leaves out.
	Base string `toml:"base"`

	Text  Ink `toml:"text"`
	Muted Ink `toml:"muted"`
	Faint Ink `toml:"faint"`

	Rule   Ink `toml:"rule"`
	Band   Ink `toml:"band"`
	OnBand Ink `toml:"on_band"`
	Accent Ink `toml:"accent"`

	NeedsYou Ink `toml:"needs_you"`
	Working  Ink `toml:"working"`
	Leading  Ink `toml:"leading"`
	Paused   Ink `toml:"paused"`
	SubAgent Ink `toml:"sub_agent"`
	Ready    Ink `toml:"ready"`
	Snoozed  Ink `toml:"snoozed"`
	Exited   Ink `toml:"exited"`
	Crashed  Ink `toml:"crashed"`

	Warning Ink `toml:"warning"`
	Added   Ink `toml:"added"`
	Removed Ink `toml:"removed"`

	AddedBand   Ink `toml:"added_band"`
	RemovedBand Ink `toml:"removed_band"`
	Keyword     Ink `toml:"keyword"`
	Literal     Ink `toml:"literal"`
}

// LoadTheme reads the user's theme of that name, or else the built-in one. With neither, the error is fs.ErrNotExist.
func LoadTheme(folder, name string) (Theme, error) {
	path := filepath.Join(folder, name+".toml")
	builtIn, missing := builtInTheme(name)
	data, err := tomlfile.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && missing == nil:
		return builtIn, nil
	case err != nil:
		return Theme{}, err
	}
	t := Theme{Base: name}
	if missing != nil {
		t.Base = "dark"
	}
	if err := tomlfile.Decode(path, data, &t); err != nil {
		return Theme{}, err
	}
	// The file was read to learn its base. Now it is read again, on top of that base.
	t, err = builtInTheme(t.Base)
	if err != nil {
		return Theme{}, fmt.Errorf("%s: base must be dark, light or ansi", path)
	}
	err = tomlfile.Decode(path, data, &t)
	return t, err
}

func builtInTheme(name string) (t Theme, err error) {
	data, err := assets.Files.ReadFile("themes/" + name + ".toml")
	if err == nil {
		err = tomlfile.Decode(name, data, &t)
	}
	return t, err
}
