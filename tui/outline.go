package tui

import (
	"slices"
	"strings"

	"director/fleet"
	"director/tui/internal/ui"
)

// outline is the fleet as rows, one of which is selected. The rail and the map both draw it.
type outline struct {
	arrangement
	groups []*group
	// rows is what can be selected, in order.
	rows   []row
	cursor int
	// wanted is a row to select as soon as it exists.
	wanted rowID
	// touched is false until the person's first key or click.
	hadInput bool
}

// selected is the zero row when there is none.
func (o *outline) selected() row {
	if len(o.rows) == 0 {
		return row{}
	}
	return o.rows[o.cursor]
}

// arrange lays the rows out anew. The selection follows its session.
func (o *outline) arrange(b board) {
	was := o.selected()
	o.groups, o.rows = o.arrangement.groups(b), nil
	for _, g := range o.groups {
		if len(o.groups) > 1 || g.id != noMission {
			o.rows = append(o.rows, row{group: g})
		} else {
			g.folded = false // It has no heading to unfold it by.
		}
		if !g.folded {
			o.rows = append(o.rows, g.members...)
		}
	}
	switch home := o.groupOf(was.id().Session); {
	case o.moveTo(o.wanted):
		o.wanted = rowID{}
	case (was.group == nil || was.session == nil && !o.hadInput) && o.moveToFirst(func(*session) bool { return true }):
	case o.moveTo(was.id()):
	case home != nil:
		o.moveTo(rowID{Group: home.id})
	}
	o.move(0)
}

func (o *outline) groupOf(id fleet.SessionID) *group {
	for _, g := range o.groups {
		if slices.ContainsFunc(g.members, func(r row) bool { return r.session.ID == id }) {
			return g
		}
	}
	return nil
}

func (o *outline) move(by int) { o.cursor = ui.Clamp(o.cursor+by, 0, len(o.rows)-1) }

func (o *outline) moveTo(id rowID) bool { return o.moveWhere(func(r row) bool { return r.id() == id }) }

func (o *outline) moveToFirst(test func(*session) bool) bool {
	return o.moveWhere(func(r row) bool { return r.session != nil && test(r.session) })
}

func (o *outline) moveWhere(test func(row) bool) bool {
	i := slices.IndexFunc(o.rows, test)
	if i >= 0 {
		o.cursor = i
	}
	return i >= 0
}

// show selects a session, now or once it is heard of, and lifts the filter or fold that hides it.
func (o *outline) show(id fleet.SessionID, b board) {
	o.wanted = rowID{Session: id}
	if o.groupOf(id) == nil {
		o.Filter = ""
		o.arrange(b)
	}
	if g := o.groupOf(id); g != nil {
		delete(o.Folded, g.id)
		o.arrange(b)
	}
}

// filter selects the first match. A session's name counts for more than its mission or its state.
func (o *outline) filter(text string, b board) {
	o.Filter = text
	o.arrange(b)
	if words := strings.Fields(strings.ToLower(text)); len(words) > 0 {
		_ = o.moveToFirst(func(s *session) bool { return strings.EqualFold(s.Name, strings.TrimSpace(text)) }) ||
			o.moveToFirst(func(s *session) bool { return ui.ContainsAll(s.Name, words) }) ||
			o.moveToFirst(func(*session) bool { return true })
	}
}

func (o *outline) fold(g *group, b board) {
	if g.folded {
		delete(o.Folded, g.id)
	} else {
		o.Folded[g.id] = true
	}
	o.arrange(b)
}

// nextRed goes round the sessions that need the person, longest wait first.
func (o *outline) nextRed(b board) {
	red := longestWaitFirst(b.where(func(s *session) bool { return s.Attention == fleet.NeedsYou }))
	o.show(red[(slices.Index(red, o.selected().session)+1)%len(red)].ID, b)
}
