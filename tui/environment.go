package tui

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/colorprofile"

	"director/internal/config"
)

// environment is what the dashboard knows of the process that it runs in.
type environment struct {
	vars []string
	dir  string
	now  func() time.Time
	// handover is what the dashboard that started this one left for it, or nil.
	handover *handover
	// lastSeen is when the person was at a dashboard before this one, or zero.
	lastSeen time.Time
}

func currentEnvironment() environment {
	received := takeHandover()
	dir, _ := os.Getwd() // Without one, the form asks for a folder.
	return environment{vars: os.Environ(), dir: dir, now: time.Now, handover: received}
}

func (e environment) getenv(name string) string {
	for _, variable := range slices.Backward(e.vars) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

func (e environment) colours(setting config.Colors) colorprofile.Profile {
	switch {
	case setting.Word != config.Auto:
		return map[string]colorprofile.Profile{
			"truecolor": colorprofile.TrueColor, "256": colorprofile.ANSI256, "16": colorprofile.ANSI, "none": colorprofile.ASCII,
		}[setting.Word]
	case e.getenv("NO_COLOR") != "":
		return colorprofile.ASCII
	case e.handover != nil && e.handover.Colours < colorprofile.ANSI256:
		return e.handover.Colours
	case e.getenv("TMUX") != "":
		// tmux takes any colour, and fits it to each terminal that is attached.
		return colorprofile.TrueColor
	default:
		return max(colorprofile.Env(e.vars), colorprofile.ASCII)
	}
}

// ascii reports whether to draw with ASCII only. A missing locale counts as UTF-8, which it nearly always is.
func (e environment) ascii(setting config.Glyphs) bool {
	if setting.Word != config.Auto {
		return setting.Word == "ascii"
	}
	locale := strings.ToLower(cmp.Or(e.getenv("LC_ALL"), e.getenv("LC_CTYPE"), e.getenv("LANG"), "utf"))
	return !strings.Contains(locale, "utf") || e.getenv("TERM") == "linux"
}

// lightBackground is a guess, used until the terminal answers.
func (e environment) lightBackground() bool {
	if e.handover != nil {
		return e.handover.Light
	}
	colours := e.getenv("COLORFGBG")
	return strings.HasSuffix(colours, ";15") || strings.HasSuffix(colours, ";7")
}

// abbreviate writes the home folder as a tilde.
func (e environment) abbreviate(path string) string {
	home := e.getenv("HOME")
	if rest, found := strings.CutPrefix(path, home); found && len(home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}

// expand makes a typed path absolute. It keeps a final slash.
func (e environment) expand(path string) string {
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		return e.getenv("HOME") + path[1:]
	case strings.HasPrefix(path, "/"):
		return path
	default:
		return e.dir + "/" + path
	}
}
