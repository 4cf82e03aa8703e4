package tui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

const diffWidth = 160

func (f *flows) showDiff(s *session) tea.Cmd { return f.showDiffOf(s, "") }

// showDiffOf shows a commit of the session's, or with none its files as they are.
func (f *flows) showDiffOf(s *session, commit fleet.Commit) tea.Cmd {
	return call(f.requests, s.host, "Comparing", api.ShowChanges, api.ChangesRequest{Session: string(s.ID), Commit: string(commit)}, func(changes api.Changes) tea.Cmd {
		if changes.FilesChanged == 0 {
			f.status.inform(s.Name + " has changed nothing against " + text.Line(changes.Base) + ".")
			return nil
		}
		title := text.Line(s.Name + ": " + changes.Branch + " against " + changes.Base)
		return f.open(f.NewPager(title, diffWidth, func(width int) ui.Document { return diffDocument(f.Theme, changes, width) }))
	})
}

func changedLines(t *ui.Theme, added, removed int) ui.Line {
	var counts ui.Line
	if added > 0 {
		counts = ui.Line{t.Added.Span(fmt.Sprintf("+%d", added))}
	}
	if removed > 0 {
		counts = counts.Add(ui.Gap(1), t.Removed.Span(fmt.Sprintf("−%d", removed)))
	}
	return counts
}

// diffDocument lists the files, and then their changes.
func diffDocument(t *ui.Theme, changes api.Changes, width int) ui.Document {
	var fileStarts []int
	lines := []ui.Line{ui.Join(ui.Gap(2), ui.Line{t.Text.Bold().Span(ui.Plural(changes.FilesChanged, "file"))}, changedLines(t, changes.Added, changes.Removed))}
	for _, file := range changes.Files {
		lines = append(lines, fileLine(t, file, width))
	}
	if changes.Truncated {
		lines = append(lines, ui.Wrap(t.Warning.Span("This is only the start of a large diff."), width)...)
	}
	inHeader := false
	for row := range strings.Lines(changes.Patch) {
		row = strings.ReplaceAll(text.Plain(strings.TrimSuffix(row, "\n")), "\t", "    ")
		ink := t.Text
		switch paths, newFile := strings.CutPrefix(row, "diff --git "); {
		case newFile:
			path := paths[strings.LastIndex(paths, " b/")+1:]
			lines = append(lines, nil)
			fileStarts = append(fileStarts, len(lines))
			row, ink, inHeader = strings.TrimPrefix(path, "b/"), t.Text.Bold(), true
		case strings.HasPrefix(row, "@@"):
			ink, inHeader = t.Accent, false
		case inHeader && (strings.HasPrefix(row, "index ") || strings.HasPrefix(row, "--- ") || strings.HasPrefix(row, "+++ ")):
			continue
		case inHeader, strings.HasPrefix(row, `\`):
			ink = t.Faint
		case strings.HasPrefix(row, "+"):
			ink = t.Added
		case strings.HasPrefix(row, "-"):
			ink = t.Removed
		}
		// Wrap long lines, so that a reviewer sees all of them.
		if len(row) > width {
			row = ansi.Hardwrap(row, max(width, 2), true)
		}
		for part := range strings.SplitSeq(row, "\n") {
			lines = append(lines, ui.Line{ink.Span(part)})
		}
	}
	return ui.Document{Lines: lines, FileStarts: fileStarts}
}

func fileLine(t *ui.Theme, file api.FileChange, width int) ui.Line {
	path, counts := text.Line(file.Path), changedLines(t, file.Added, file.Removed)
	if file.Was != "" {
		path = text.Line(file.Was) + " → " + path
	}
	if file.Binary {
		counts = ui.Line{t.Faint.Span("binary")}
	}
	if file.Untracked {
		counts = counts.Add(ui.Gap(1), t.Faint.Span("untracked"))
	}
	return ui.Join(ui.Gap(2), ui.Line{t.Muted.Span(ui.ShortenPath(path, width-counts.Width()-2))}, counts)
}
