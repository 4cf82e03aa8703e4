package tui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

const diffWidth = 160

func (m *model) showDiff(s *session) tea.Cmd {
	return call(m, s.host, "Comparing", api.ShowChanges, api.ChangesRequest{Session: string(s.ID)}, func(changes api.Changes) tea.Cmd {
		if changes.FilesChanged == 0 {
			m.status.inform(s.Name + " has changed nothing against " + text.Line(changes.Base) + ".")
			return nil
		}
		title := text.Line(s.Name + ": " + changes.Branch + " against " + changes.Base)
		return m.push(m.widgets.NewPager(title, diffWidth, func(width int) ui.Document { return m.diffDocument(changes, width) }))
	})
}

func (l *appearance) changedLines(added, removed int) ui.Line {
	var counts ui.Line
	if added > 0 {
		counts = ui.Line{l.Added.Span(fmt.Sprintf("+%d", added))}
	}
	if removed > 0 {
		counts = counts.Add(ui.Gap(1), l.Removed.Span(fmt.Sprintf("−%d", removed)))
	}
	return counts
}

// diffDocument lists the files, and then their changes.
func (l *appearance) diffDocument(changes api.Changes, width int) ui.Document {
	var files []int
	lines := []ui.Line{ui.Join(ui.Gap(2), ui.Line{l.Text.Bold().Span(ui.Plural(changes.FilesChanged, "file"))}, l.changedLines(changes.Added, changes.Removed))}
	for _, file := range changes.Files {
		lines = append(lines, l.fileLine(file, width))
	}
	if changes.Truncated {
		lines = append(lines, ui.Wrap(l.Warning.Span("This is only the start of a large diff."), width)...)
	}
	inHeader := false
	for row := range strings.Lines(changes.Patch) {
		row = strings.ReplaceAll(text.Plain(strings.TrimSuffix(row, "\n")), "\t", "    ")
		ink := l.Text
		switch paths, newFile := strings.CutPrefix(row, "diff --git "); {
		case newFile:
			path := paths[strings.LastIndex(paths, " b/")+1:]
			lines, inHeader = append(lines, nil), true
			row, ink, files = strings.TrimPrefix(path, "b/"), l.Text.Bold(), append(files, len(lines))
		case strings.HasPrefix(row, "@@"):
			ink, inHeader = l.Accent, false
		case inHeader && (strings.HasPrefix(row, "index ") || strings.HasPrefix(row, "--- ") || strings.HasPrefix(row, "+++ ")):
			continue
		case inHeader, strings.HasPrefix(row, `\`):
			ink = l.Faint
		case strings.HasPrefix(row, "+"):
			ink = l.Added
		case strings.HasPrefix(row, "-"):
			ink = l.Removed
		}
		// Nothing that a reviewer should see is cut off.
		if len(row) > width {
			row = ansi.Hardwrap(row, max(width, 2), true)
		}
		for part := range strings.SplitSeq(row, "\n") {
			lines = append(lines, ui.Line{ink.Span(part)})
		}
	}
	return ui.Document{Lines: lines, FileStarts: files}
}

func (l *appearance) fileLine(file api.FileChange, width int) ui.Line {
	path, counts := text.Line(file.Path), l.changedLines(file.Added, file.Removed)
	if file.Was != "" {
		path = text.Line(file.Was) + " → " + path
	}
	if file.Binary {
		counts = ui.Line{l.Faint.Span("binary")}
	}
	if file.Untracked {
		counts = counts.Add(ui.Gap(1), l.Faint.Span("untracked"))
	}
	return ui.Join(ui.Gap(2), ui.Line{l.Muted.Span(ui.ShortenPath(path, width-counts.Width()-2))}, counts)
}
