package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

const maxSuggestions = 5

// FolderInput is a control for a path. It offers the recent folders, and then completes what is typed.
type FolderInput struct {
	theme    *Theme
	keys     Keys
	input    *LineInput
	absolute func(path string) string
	recent   []string
	local    bool

	// typed is the text that the suggestions are for. Choosing among them does not change it.
	typed  string
	edited bool
	// parent is the part of typed up to its last slash, and children the folders in it.
	parent   string
	children []string
	// chosen is the index of a suggestion, or -1.
	chosen int

	area grid.Grid
}

// NewFolderInput returns an input that uses absolute to find a typed path on the disk.
func (w Widgets) NewFolderInput(absolute func(path string) string) *FolderInput {
	return &FolderInput{theme: w.Theme, keys: w.Keys, input: w.NewLineInput("", ""), absolute: absolute}
}

// Value returns the path as it is written.
func (in *FolderInput) Value() string { return in.input.Value() }

// SetValue offers a path, which the person may keep, extend or replace.
func (in *FolderInput) SetValue(path string) {
	path = strings.TrimSuffix(path, "/") + "/"
	in.input.setValue(path)
	in.typed, in.edited, in.chosen = path, false, -1
}

// Suggest sets the recent folders. Only local paths are completed, since the disk of another
// machine cannot be read from here.
func (in *FolderInput) Suggest(recent []string, local bool) {
	in.recent, in.local, in.children = recent, local, nil
}

// completions returns the folders whose paths begin with what was typed.
func (in *FolderInput) completions() []string {
	parent, start := filepath.Split(in.typed)
	if !in.edited || parent != in.parent {
		return nil
	}
	var paths []string
	for _, name := range in.children {
		if strings.HasPrefix(name, start) && (start != "" || name[0] != '.') {
			paths = append(paths, parent+name)
		}
	}
	return paths
}

func (in *FolderInput) suggestions() []string {
	paths := in.completions()
	for _, path := range in.recent {
		if path+"/" != in.typed && !slices.Contains(paths, path) && (!in.edited || ContainsAll(path, []string{strings.ToLower(in.typed)})) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (in *FolderInput) pressInForm(msg tea.KeyMsg) (tea.Cmd, bool) {
	suggestions := in.suggestions()
	completed, canComplete := in.completed()
	switch {
	case in.keys.Is(msg, NextChoice) && in.chosen < len(suggestions)-1:
		in.chosen++
		in.input.setValue(suggestions[in.chosen])
		return nil, true
	case in.keys.Is(msg, PreviousChoice) && in.chosen >= 0:
		in.chosen--
		in.input.setValue(append([]string{in.typed}, suggestions...)[in.chosen+1])
		return nil, true
	case in.keys.Is(msg, NextField) && in.chosen < 0 && canComplete:
		in.input.setValue(completed)
	case in.keys.leavesField(msg):
		return nil, false
	default:
		if !in.edited && in.chosen < 0 && strings.IndexAny(string(msg.Runes), "/~") == 0 {
			in.input.setValue("") // A whole path replaces the one that was offered.
		}
		in.input.Press(msg)
	}
	if in.Value() == in.typed {
		return nil, true
	}
	in.typed, in.edited, in.chosen = in.Value(), true, -1
	return in.readParent(), true
}

// completed returns the start that all completions share, as a shell does. A path that already
// names a folder is not completed, so that the key moves to the next field.
func (in *FolderInput) completed() (path string, ok bool) {
	paths := in.completions()
	if len(paths) == 0 || strings.HasSuffix(in.typed, "/") || slices.Contains(paths, in.typed) {
		return "", false
	}
	common := []rune(paths[0] + "/")
	for _, path := range paths[1:] {
		for !strings.HasPrefix(path, string(common)) {
			common = common[:len(common)-1]
		}
	}
	return string(common), true
}

func (in *FolderInput) readParent() tea.Cmd {
	parent, _ := filepath.Split(in.typed)
	if !in.local || parent == in.parent && in.children != nil {
		return nil
	}
	dir := in.absolute(parent)
	return func() tea.Msg {
		children := subfolders(dir)
		return Callback(func() tea.Cmd {
			if current, _ := filepath.Split(in.typed); current == parent {
				in.parent, in.children = parent, children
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

func (in *FolderInput) height(focused bool) int {
	if !focused {
		return 1
	}
	return 1 + min(len(in.suggestions()), maxSuggestions)
}

// Layout implements Control.
func (in *FolderInput) Layout(area grid.Grid, focused bool) {
	in.area = area
	in.input.Layout(area.Row(0), focused)
}

// Draw implements Control.
func (in *FolderInput) Draw() {
	in.input.Draw()
	g, suggestions := in.area, in.suggestions()
	first := max(in.chosen-g.Height()+2, 0)
	for y := range min(g.Height()-1, len(suggestions)-first) {
		ink := in.theme.Faint
		if first+y == in.chosen {
			ink = in.theme.Accent
		}
		Write(g.Row(y+1), ink.Span(ShortenPath(suggestions[first+y], g.Width())))
	}
}
