package tui

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/reviews"
)

func (f *flows) showDiff(s *session) tea.Cmd { return f.showDiffOf(s, "") }

// showDiffOf shows a commit of the session's, or with none its files as they are.
func (f *flows) showDiffOf(s *session, commit fleet.Commit) tea.Cmd {
	var c comparison
	var stored reviews.Notes
	read := f.notebook.reader(s, f.hosts.board.where(func(other *session) bool { return other.Successor == s.ID }))
	return f.requests.start("Comparing", func(ctx context.Context) (err error) {
		stored = read()
		c, err = compare(ctx, s, commit, "")
		return err
	}, func() tea.Cmd {
		// The key may have been pressed again while git was at work.
		if _, open := f.dialogs.Page().(*diffPage); open {
			return nil
		}
		return f.openDiff(s, commit, c, f.notebook.take(s.ID, stored))
	})
}

func (f *flows) openDiff(s *session, commit fleet.Commit, c comparison, notes *reviewNotes) tea.Cmd {
	if len(c.patch.files) == 0 && len(notes.Comments) == 0 {
		f.status.inform(s.Name + " has changed nothing against " + text.Line(c.Base) + ".")
		return nil
	}
	d := &diffPage{flows: f, opened: s, commit: commit, notes: notes, lastLook: notes.Latest, rangeStart: noRange}
	if d.seenBefore = c.Mark == notes.Latest.Mark; d.seenBefore {
		d.lastLook = notes.Before
	}
	f.open(d)
	return d.show(c)
}

// comparison is the daemon's answer, and its patch ready to be shown.
type comparison struct {
	api.Changes
	patch *patch
}

func compare(ctx context.Context, s *session, commit, since fleet.Commit) (comparison, error) {
	changes, err := api.ShowChanges.Call(ctx, s.host.Client, api.ChangesRequest{Session: string(s.ID), Commit: string(commit), Mark: true, Since: since})
	return comparison{changes, parsePatch(changes)}, err
}

// refresh compares again: with the base, or else with a mark.
func (d *diffPage) refresh(since fleet.Commit) tea.Cmd {
	var c comparison
	s, gone := d.owner(), false
	d.refreshes++
	turn := d.refreshes
	return d.requests.start("Comparing", func(ctx context.Context) (err error) {
		c, err = compare(ctx, s, d.commit, since)
		if gone = err != nil && strings.Contains(err.Error(), api.MarkGone); gone {
			c, err = compare(ctx, s, d.commit, "")
		}
		return err
	}, func() tea.Cmd {
		switch {
		case turn != d.refreshes || !d.dialogs.Has(d):
			return nil
		case gone:
			d.status.inform("Git no longer has what you last saw, so this is the whole diff.")
			d.lastLook = reviews.Look{}
		case len(c.patch.files) == 0 && since != "":
			d.status.inform("Nothing has changed since you last looked.")
			return nil
		case len(c.patch.files) == 0 && len(d.notes.Comments) == 0:
			d.status.inform(s.Name + " has changed nothing against " + text.Line(c.Base) + ".")
			d.dialogs.Close(d)
			return nil
		case c.Mark != d.changes.Mark:
			d.seenBefore = false
		case c.Since == d.changes.Since:
			d.status.inform("The diff is up to date.")
		}
		return d.show(c)
	})
}

// toggleSince switches between the whole diff and what is new in it.
func (d *diffPage) toggleSince() tea.Cmd {
	switch {
	case d.changes.Since != "":
		return d.refresh("")
	case d.lastLook.Mark == "":
		d.status.inform("This host cannot tell what is new.")
		return nil
	default:
		return d.refresh(d.lastLook.Mark)
	}
}

// show replaces the diff. It stays on the same code, if that is still there, and records the look.
func (d *diffPage) show(c comparison) tea.Cmd {
	old := d.view
	d.changes, d.rangeStart, d.measured = c.Changes, noRange, measureOf(d.owner())
	d.view = diffView{patch: c.patch, width: max(old.width, minWidthForLineNumbers), height: old.height}
	d.view.setComments(d.notes.Comments)
	if old.patch != nil {
		if at := old.placeOf(old.current().line, old.current().line); d.view.fileAt(at.Path) >= 0 {
			line, _, _ := d.view.find(at)
			d.view.cursor = d.view.rowOf(line)
			d.view.top = d.view.cursor - (old.cursor - old.top)
		}
	}
	look := reviews.Look{Mark: c.Mark, At: d.env.now()}
	if d.lastLook.Mark == "" {
		d.lastLook, d.seenBefore = look, true
	}
	return d.notebook.change(d.notes, func(n *reviews.Notes) { n.See(look) })
}
