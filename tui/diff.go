package tui

import (
	"path"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/reviews"
	"director/tui/internal/ui"
)

const noRange = -1

// diffPage shows a session's changes, and takes the person's comments on them. It has at least one file.
// It never changes under their eyes: they ask for a refresh.
type diffPage struct {
	*flows
	// opened is the session as it was then.
	opened *session
	// commit is empty for the session's files as they are.
	commit  fleet.Commit
	changes api.Changes
	view    diffView
	notes   *reviewNotes
	// lastLook is what "since I last looked" compares with. seenBefore means that a later look has shown all of that.
	lastLook   reviews.Look
	seenBefore bool
	// measured is the session's work when the diff was made, by which it is known to be old.
	measured  measure
	refreshes int
	// rangeStart is the line at which a selection of several began, or noRange.
	rangeStart int

	// Layout sets these.
	titleArea, summaryArea, filesArea, textArea grid.Grid
	firstFile, digits                           int
}

var _ ui.Page = (*diffPage)(nil)

type measure struct{ files, added, removed int }

func measureOf(s *session) measure { return measure{s.FilesChanged, s.Added, s.Removed} }

// isOld reports whether the session's work has changed since the diff was made, as far as its counts tell.
func (d *diffPage) isOld() bool {
	now := measureOf(d.owner())
	return d.commit == "" && now != d.measured && now != measure{d.changes.FilesChanged, d.changes.Added, d.changes.Removed}
}

// owner is the session that has the work now.
func (d *diffPage) owner() *session {
	s := d.opened
	for next, steps := s.ID, len(d.hosts.board.sessions); d.hosts.board.byID[next] != nil && steps > 0; next, steps = s.Successor, steps-1 {
		s = d.hosts.board.byID[next]
	}
	return s
}

func (d *diffPage) Cancel() {}

// Sync colours the code that is on the screen or near it.
func (d *diffPage) Sync() tea.Cmd {
	v := &d.view
	line := func(row int) int { return v.rows[ui.Clamp(row, 0, len(v.rows)-1)].line }
	return v.colour(line(v.top-v.height), line(v.top+2*v.height))
}

func (d *diffPage) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if a, found := d.keymap.find(msg, inDiff); found {
		return a.inDiff(d), false
	}
	return nil, false
}

func (d *diffPage) HandleMouse(mouse ui.Mouse) tea.Cmd {
	v, files, code := &d.view, d.filesArea.Visible(), d.textArea.Visible()
	switch file, row := d.firstFile+mouse.At.Y-files.Min.Y, v.top+mouse.At.Y-code.Min.Y; {
	case mouse.Wheel != 0 && mouse.At.In(files):
		v.showFile(ui.Clamp(v.currentFile()+mouse.Wheel, 0, len(v.files)-1))
	case mouse.Wheel != 0:
		v.scrollBy(mouse.Wheel * ui.WheelLines)
	case mouse.Click && mouse.At.In(files) && file < len(v.files):
		v.showFile(file)
	case mouse.Click && mouse.At.In(code) && row < len(v.rows):
		v.cursor = row
	}
	return nil
}

func (d *diffPage) pickFile() tea.Cmd {
	p := d.NewSearch(ui.Plural(len(d.view.files), "file"), "type to filter")
	for _, file := range d.view.files {
		folder, name := path.Split(text.Line(file.Path))
		remark := ui.Join(ui.Gap(1), ui.Line{}.Add(ui.Gap(0), ui.Span{Text: folder}), fileCounts(d.Theme, file.FileChange))
		p.Add(ui.Choice{Label: name, Keywords: file.Path, Remark: d.Faint.Span(remark.String()), Pick: func() tea.Cmd {
			// A refresh may have arrived meanwhile.
			d.view.showFile(max(d.view.fileAt(file.Path), 0))
			return nil
		}})
	}
	p.Cursor = d.view.currentFile()
	return d.open(p)
}

func (d *diffPage) Hints() []ui.Hint {
	var hints []ui.Hint
	add := func(when bool, name ui.ActionName, label string) {
		if when {
			hints = append(hints, d.Keys.Hint(name, label))
		}
	}
	s, onComment := d.owner(), d.view.current().comment != nil
	add(d.filesArea.Width() == 0 && len(d.view.files) > 1, listFiles, "files")
	add(len(d.notes.Comments) > 0, sendComments, "send")
	add(!onComment, comment, "comment")
	add(onComment, comment, "edit")
	add(onComment, dropComment, "drop")
	add(d.isOld(), refreshDiff, "refresh")
	add(d.changes.Since != "", sinceLastLook, "whole diff")
	add(d.changes.Since == "" && d.lastLook.Mark != d.changes.Mark, sinceLastLook, "what is new")
	add(needsFeedback(s) == "", sendFeedback, "send feedback")
	add(needsWorktree(s) == "", land, "land")
	add(needsWorktree(s) == "", updateBase, "update")
	add(needsWorktree(s) == "", openPull, "pull request")
	add(len(d.view.files) > 1, nextFile, "next file")
	add(true, ui.Help, "help")
	return append(hints, d.Keys.Hint(ui.Cancel, "back"))
}
