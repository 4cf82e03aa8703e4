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

// surroundings is what the dashboard knows of the process that it runs in.
type surroundings struct {
	env []string
	dir string
	now func() time.Time
	// handover is what the dashboard that started this one left for it, or nil.
	handover *handover
}

func currentSurroundings() surroundings {
	received := takeHandover()
	dir, _ := os.Getwd() // Without one, the form asks for a folder.
	return surroundings{env: os.Environ(), dir: dir, now: time.Now, handover: received}
}

func (s surroundings) getenv(name string) string {
	for _, variable := range slices.Backward(s.env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

func (s surroundings) colours(setting config.Colors) colorprofile.Profile {
	switch {
	case setting.Word != config.Auto:
		return map[string]colorprofile.Profile{
			"truecolor": colorprofile.TrueColor, "256": colorprofile.ANSI256, "16": colorprofile.ANSI, "none": colorprofile.ASCII,
		}[setting.Word]
	case s.getenv("NO_COLOR") != "":
		return colorprofile.ASCII
	case s.handover != nil && s.handover.Colours < colorprofile.ANSI256:
		return s.handover.Colours
	case s.getenv("TMUX") != "":
		// tmux takes any colour, and fits it to each terminal that is attached.
		return colorprofile.TrueColor
	default:
		return max(colorprofile.Env(s.env), colorprofile.ASCII)
	}
}

// ascii takes a missing locale for UTF-8, as it nearly always is.
func (s surroundings) ascii(setting config.Glyphs) bool {
	if setting.Word != config.Auto {
		return setting.Word == "ascii"
	}
	locale := strings.ToLower(cmp.Or(s.getenv("LC_ALL"), s.getenv("LC_CTYPE"), s.getenv("LANG"), "utf"))
	return !strings.Contains(locale, "utf") || s.getenv("TERM") == "linux"
}

// lightBackground is the guess that holds until the terminal answers.
func (s surroundings) lightBackground() bool {
	if s.handover != nil {
		return s.handover.Light
	}
	colours := s.getenv("COLORFGBG")
	return strings.HasSuffix(colours, ";15") || strings.HasSuffix(colours, ";7")
}

// abbreviate writes the home folder as a tilde.
func (s surroundings) abbreviate(path string) string {
	home := s.getenv("HOME")
	if rest, found := strings.CutPrefix(path, home); found && len(home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}

// expand makes a typed path absolute. It keeps a final slash.
func (s surroundings) expand(path string) string {
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		return s.getenv("HOME") + path[1:]
	case strings.HasPrefix(path, "/"):
		return path
	default:
		return s.dir + "/" + path
	}
}
