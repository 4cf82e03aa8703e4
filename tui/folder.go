package tui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

const maxSuggestions = 5

// folderControl is a path. It offers the recent folders, and then completes what is typed.
type folderControl struct {
	*kit
	input  *lineInput
	around surroundings
	recent []string
	// local is false when the folder is on another machine, whose disk cannot be read from here.
	local bool

	// typed is the text that the suggestions are for. Choosing among them does not change it.
	typed  string
	edited bool
	// parent is the part of typed up to its last slash, and children the folders in it.
	parent   string
	children []string
	chosen   int
}

func (c *folderControl) set(path string) {
	path = strings.TrimSuffix(path, "/") + "/"
	c.input.set(path)
	c.typed, c.edited, c.chosen = path, false, -1
}

// completions is the folders whose paths begin with what was typed.
func (c *folderControl) completions() []string {
	parent, start := filepath.Split(c.typed)
	if !c.edited || parent != c.parent {
		return nil
	}
	var paths []string
	for _, name := range c.children {
		if strings.HasPrefix(name, start) && (start != "" || name[0] != '.') {
			paths = append(paths, parent+name)
		}
	}
	return paths
}

func (c *folderControl) suggestions() []string {
	paths := c.completions()
	for _, path := range c.recent {
		if path+"/" != c.typed && !slices.Contains(paths, path) && (!c.edited || containsAll(path, []string{strings.ToLower(c.typed)})) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (c *folderControl) press(msg tea.KeyMsg) (tea.Cmd, bool) {
	suggestions := c.suggestions()
	switch {
	case c.keys.is(msg, nextChoice) && c.chosen < len(suggestions)-1:
		c.chosen++
		c.input.set(suggestions[c.chosen])
		return nil, true
	case c.keys.is(msg, priorChoice) && c.chosen >= 0:
		c.chosen--
		c.input.set(append([]string{c.typed}, suggestions...)[c.chosen+1])
		return nil, true
	case c.keys.is(msg, nextField) && c.chosen < 0 && c.complete():
	case c.keys.leavesField(msg):
		return nil, false
	default:
		if !c.edited && c.chosen < 0 && strings.IndexAny(string(msg.Runes), "/~") == 0 {
			c.input.set("") // A whole path replaces the one that was offered.
		}
		c.input.press(msg)
	}
	if c.input.Value() == c.typed {
		return nil, true
	}
	c.typed, c.edited, c.chosen = c.input.Value(), true, -1
	return c.readParent(), true
}

// complete adds what all the completions have in common, as a shell does. A path that names a
// folder already is left alone, so that the key moves on.
func (c *folderControl) complete() bool {
	paths := c.completions()
	if len(paths) == 0 || strings.HasSuffix(c.typed, "/") || slices.Contains(paths, c.typed) {
		return false
	}
	common := []rune(paths[0] + "/")
	for _, path := range paths[1:] {
		for !strings.HasPrefix(path, string(common)) {
			common = common[:len(common)-1]
		}
	}
	c.input.set(string(common))
	return true
}

func (c *folderControl) readParent() tea.Cmd {
	parent, _ := filepath.Split(c.typed)
	if !c.local || parent == c.parent && c.children != nil {
		return nil
	}
	dir := c.around.expand(parent)
	return func() tea.Msg {
		children := subfolders(dir)
		return then(func() tea.Cmd {
			if current, _ := filepath.Split(c.typed); current == parent {
				c.parent, c.children = parent, children
			}
			return nil
		})
	}
}

func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir) // A folder that cannot be read has nothing to suggest.
	names := []string{}
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && info.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (c *folderControl) rows(focused bool) int {
	if !focused {
		return 1
	}
	return 1 + min(len(c.suggestions()), maxSuggestions)
}

func (c *folderControl) draw(g grid.Grid, focused bool) {
	c.input.draw(g.Row(0), focused)
	suggestions, first := c.suggestions(), max(c.chosen-g.Height()+2, 0)
	for y := range min(g.Height()-1, len(suggestions)-first) {
		ink := c.Faint
		if first+y == c.chosen {
			ink = c.Accent
		}
		write(g.Row(y+1), ink.of(tail(suggestions[first+y], g.Width())))
	}
}

// tail shortens a path from its start, since its end says the most.
func tail(path string, width int) string {
	runes := []rune(path)
	if width < 2 || len(runes) <= width {
		return path
	}
	return "…" + string(runes[len(runes)-width+1:])
}
