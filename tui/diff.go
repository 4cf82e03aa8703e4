package tui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"director/internal/api"
	"director/internal/text"
)

const diffWidth = 160

func (m *model) showDiff(s *session) tea.Cmd {
	return call(m, s.host, "Comparing", api.ShowChanges, api.ChangesRequest{Session: string(s.ID)}, func(changes api.Changes) tea.Cmd {
		if changes.FilesChanged == 0 {
			m.status.inform(s.Name + " has changed nothing against " + text.Line(changes.Base) + ".")
			return nil
		}
		p := m.newPager(text.Line(s.Name+": "+changes.Branch+" against "+changes.Base), diffWidth, nil)
		p.content = func(width int) (lines []line) {
			lines, p.stops = m.diffLines(changes, width)
			return lines
		}
		return m.push(p)
	})
}

func (l *look) changedLines(added, removed int) line {
	var counts line
	if added > 0 {
		counts = line{l.Added.of(fmt.Sprintf("+%d", added))}
	}
	if removed > 0 {
		counts = counts.and(gap(1), l.Removed.of(fmt.Sprintf("−%d", removed)))
	}
	return counts
}

// diffLines lists the files, and then their changes. files is the line on which each one's begin.
func (l *look) diffLines(changes api.Changes, width int) (lines []line, files []int) {
	lines = []line{joined(gap(2), line{l.Text.bold().of(plural(changes.FilesChanged, "file"))}, l.changedLines(changes.Added, changes.Removed))}
	for _, file := range changes.Files {
		lines = append(lines, l.fileLine(file, width))
	}
	if changes.Truncated {
		lines = append(lines, wrap(l.Warning.of("This is only the start of a large diff."), width)...)
	}
	inHeader := false
	for row := range strings.Lines(changes.Patch) {
		row = strings.ReplaceAll(text.Plain(strings.TrimSuffix(row, "\n")), "\t", "    ")
		ink := l.Text
		switch paths, newFile := strings.CutPrefix(row, "diff --git "); {
		case newFile:
			path := paths[strings.LastIndex(paths, " b/")+1:]
			lines, inHeader = append(lines, nil), true
			row, ink, files = strings.TrimPrefix(path, "b/"), l.Text.bold(), append(files, len(lines))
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
			lines = append(lines, line{ink.of(part)})
		}
	}
	return lines, files
}

func (l *look) fileLine(file api.FileChange, width int) line {
	path, counts := text.Line(file.Path), l.changedLines(file.Added, file.Removed)
	if file.Was != "" {
		path = text.Line(file.Was) + " → " + path
	}
	if file.Binary {
		counts = line{l.Faint.of("binary")}
	}
	if file.Untracked {
		counts = counts.and(gap(1), l.Faint.of("untracked"))
	}
	return joined(gap(2), line{l.Muted.of(tail(path, width-counts.width()-2))}, counts)
}
