package tui

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"director/internal/config"
	"director/tui/internal/tty"
	"director/tui/internal/ui"
)

func withEnv(variables ...string) func(*Options, *environment) {
	return func(_ *Options, env *environment) { env.vars = variables }
}

func (r *rig) output() string { return strings.Join(r.appearance.encoder.Encode(r.screen), "\n") }

func TestColoursFitTheTerminal(t *testing.T) {
	for name, c := range map[string]struct {
		env          []string
		red, nowhere string
	}{
		"true colour":  {[]string{"TERM=xterm", "COLORTERM=truecolor"}, "38;2;239;68;68m●", `38;5`},
		"inside tmux":  {[]string{"TERM=screen", "TMUX=/socket,1,0"}, "38;2;239;68;68m●", `38;5`},
		"light":        {[]string{"TERM=xterm-kitty", "COLORFGBG=0;15"}, "38;2;220;38;38m●", `239;68;68`},
		"256":          {[]string{"TERM=xterm-256color"}, "38;5;203m●", `[34]8;2`},
		"16":           {[]string{"TERM=xterm"}, "91m●", `[34]8;`},
		"NO_COLOR set": {[]string{"TERM=xterm-kitty", "NO_COLOR=yes"}, "▌● ", `[\[;](3|4|9|10)\d[;m]`},
	} {
		t.Run(name, func(t *testing.T) {
			out := billing(t, withEnv(c.env...)).output()
			if !strings.Contains(out, c.red) && !strings.Contains(ansi.Strip(out), c.red) {
				t.Errorf("no %q in %q", c.red, out)
			}
			if found := regexp.MustCompile(c.nowhere).FindString(out); found != "" {
				t.Errorf("%q in %q", found, out)
			}
		})
	}
}

func TestTheTerminalsAnswerChoosesTheTheme(t *testing.T) {
	if out := billing(t).deliver(tty.BackgroundMsg{Light: true}).output(); !strings.Contains(out, "220;38;38") {
		t.Error("a light background should get the light theme")
	}
	dark := func(o *Options, _ *environment) { o.Config.Dashboard.Theme = "dark" }
	if out := billing(t, dark).deliver(tty.BackgroundMsg{Light: true}).output(); !strings.Contains(out, "239;68;68") {
		t.Error("a theme that was asked for should stay")
	}
}

func TestASCIIHasAStandInForEverythingDrawn(t *testing.T) {
	for _, keys := range [][]string{{"i"}, {"k"}, {"v"}, {"?"}, {"r"}, {"s"}, {"n", "tab", "tab"}, {"space"}, {"o"}} {
		for _, width := range []int{24, 110} {
			out := billing(t, withEnv("TERM=xterm", "LC_ALL=C")).resize(width, 16).hit(keys...).output()
			if found := regexp.MustCompile(`[^[:ascii:]]`).FindString(out); found != "" {
				t.Errorf("%v draws %q", keys, found)
			}
		}
	}
}

func TestUserThemes(t *testing.T) {
	folder := t.TempDir()
	load := func(content string) (ui.Theme, error) {
		if err := os.WriteFile(filepath.Join(folder, "mine.toml"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return ui.LoadTheme(folder, "mine")
	}
	light, _ := ui.LoadTheme(folder, "light")
	got, err := load("\uFEFFbase = \"light\"\r\nworking = \"33\"\r\n")
	if err != nil || got.Working.Style.Fg != ansi.IndexedColor(33) || got.NeedsYou != light.NeedsYou {
		t.Errorf("got %v, %v", got, err)
	}
	for content, want := range map[string]string{
		"\nworking = \"blue\"": `line 2: "blue" is not a colour`,
		"shadow = \"1\"":       `line 1: unknown key "shadow"`,
		"base = \"mine\"":      "base must be dark, light or ansi",
	} {
		if _, err := load(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	if _, err := newAppearance(config.Dashboard{Theme: "missing"}, folder, environment{}); err == nil || !strings.Contains(err.Error(), "missing.toml") {
		t.Errorf("got %v", err)
	}
}
