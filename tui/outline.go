package tui

import (
	"slices"
	"strings"

	"director/fleet"
	"director/tui/internal/ui"
)

// outline is the board as rows, one of which is selected. The rail and the map both draw it.
type outline struct {
	arrangement
	board  board
	groups []*group
	// rows is what can be selected, in order.
	rows   []row
	cursor int
	// wanted is a row to select as soon as it exists.
	wanted rowID
	// hadInput is false until the person's first key or click.
	hadInput bool
	round    round
	marks    marks
}

func newOutline() *outline {
	return &outline{arrangement: arrangement{Folded: map[groupID]bool{}}, round: round{}, marks: marks{}}
}

func (o *outline) setBoard(b board) {
	o.board = b
	o.round.forgetSettled(b)
	if successor := b.successorSince(o.selectedSession()); successor != nil {
		o.selectLater(rowID{Session: successor.ID})
	}
	o.arrange()
}

// arrange makes the rows again. The selection stays on its session, wherever that has moved.
func (o *outline) arrange() {
	was := o.selected()
	o.groups, o.rows = o.arrangement.groups(o.board), nil
	for _, g := range o.groups {
		if len(o.groups) > 1 || g.id != noMission {
			o.rows = append(o.rows, row{group: g})
		} else {
			g.folded = false // It has no heading, so it could not be unfolded.
		}
		if !g.folded {
			o.rows = append(o.rows, g.members...)
		}
	}
	o.reselect(was)
}

// reselect moves the cursor after the rows have changed.
func (o *outline) reselect(was row) {
	if i := o.indexOf(o.wanted); i >= 0 {
		o.cursor, o.wanted = i, rowID{}
		return
	}
	// Before any input, a heading is selected only because there was no session yet.
	chosen := was.session != nil || was.group != nil && o.hadInput
	if i := o.firstSession(anySession); i >= 0 && !chosen {
		o.cursor = i
	} else if i := o.indexOf(was.id()); i >= 0 {
		o.cursor = i
	} else if folded := o.groupOf(was.id().Session); folded != nil {
		o.moveTo(rowID{Group: folded.id})
	}
	o.move(0)
}

// selected is the zero row when there is none.
func (o *outline) selected() row {
	if len(o.rows) == 0 {
		return row{}
	}
	return o.rows[o.cursor]
}

// selectedSession is nil unless the selected row is a session.
func (o *outline) selectedSession() *session { return o.selected().session }

// selectedMission is the mission of the selected heading or session, or nil.
func (o *outline) selectedMission() *mission {
	switch r := o.selected(); {
	case r.session != nil:
		return r.session.mission
	case r.group != nil:
		return r.group.mission
	default:
		return nil
	}
}

func (o *outline) groupOf(id fleet.SessionID) *group {
	for _, g := range o.groups {
		if slices.ContainsFunc(g.members, func(r row) bool { return r.session.ID == id }) {
			return g
		}
	}
	return nil
}

// indexOf returns the position of a row, or -1.
func (o *outline) indexOf(id rowID) int {
	return slices.IndexFunc(o.rows, func(r row) bool { return r.id() == id })
}

// firstSession returns the position of the first session that passes a test, or -1.
func (o *outline) firstSession(test func(*session) bool) int {
	return slices.IndexFunc(o.rows, func(r row) bool { return r.session != nil && test(r.session) })
}

func anySession(*session) bool { return true }

func (o *outline) move(by int) { o.cursor = ui.Clamp(o.cursor+by, 0, len(o.rows)-1) }

// moveTo selects a row, if it exists.
func (o *outline) moveTo(id rowID) {
	if i := o.indexOf(id); i >= 0 {
		o.cursor = i
	}
}

// moveToGroup selects a group's first session, or its heading if it shows none. It does nothing
// if the selection is in that group.
func (o *outline) moveToGroup(g *group) {
	switch {
	case g == o.selected().group:
	case g.folded || len(g.members) == 0:
		o.moveTo(rowID{Group: g.id})
	default:
		o.moveTo(g.members[0].id())
	}
}

// adjacentGroup returns the group before (-1) or after (1) the selected one. At either end, it returns the selected one.
func (o *outline) adjacentGroup(by int) *group {
	return o.groups[ui.Clamp(slices.Index(o.groups, o.selected().group)+by, 0, len(o.groups)-1)]
}

// selectLater selects a row when the rows are next made and it is among them.
func (o *outline) selectLater(id rowID) { o.wanted = id }

// noteInput is called for each key or click. After one, the selection no longer moves by itself.
func (o *outline) noteInput() { o.wanted, o.hadInput = rowID{}, true }

// show selects a session, now or when it arrives, and undoes any filter or fold that hides it.
func (o *outline) show(id fleet.SessionID) {
	o.selectLater(rowID{Session: id})
	if o.groupOf(id) == nil {
		o.Filter = ""
		o.arrange()
	}
	if g := o.groupOf(id); g != nil {
		delete(o.Folded, g.id)
		o.arrange()
	}
}

// showMission selects a mission's heading, and reports whether it has one.
func (o *outline) showMission(id fleet.MissionID) bool {
	heading := rowID{Group: groupID(id)}
	if o.indexOf(heading) < 0 {
		o.Filter, o.ByAttention, o.ByRepository = "", false, false
		o.arrange()
	}
	o.moveTo(heading)
	return o.selected().id() == heading
}

// showNextWaiting goes round the sessions that wait for the person. There must be one.
func (o *outline) showNextWaiting() { o.show(o.round.next(o.board.waiting, o.selectedSession()).ID) }

// setFilter selects the best match. A session's name counts for more than its mission or its state.
func (o *outline) setFilter(text string) {
	o.Filter = text
	o.arrange()
	words := strings.Fields(strings.ToLower(text))
	if len(words) == 0 {
		return
	}
	hasName := func(s *session) bool { return strings.EqualFold(s.Name, strings.TrimSpace(text)) }
	hasWordsInName := func(s *session) bool { return ui.ContainsAll(s.Name, words) }
	for _, test := range []func(*session) bool{hasName, hasWordsInName, anySession} {
		if i := o.firstSession(test); i >= 0 {
			o.cursor = i
			return
		}
	}
}

func (o *outline) clearFilter() { o.setFilter("") }

// nextGrouping goes round mission, attention and repository.
func (o *outline) nextGrouping() {
	o.ByAttention, o.ByRepository = !o.ByAttention && !o.ByRepository, o.ByAttention
	o.arrange()
}

func (o *outline) groupByMission() {
	o.ByAttention, o.ByRepository = false, false
	o.arrange()
}

// toggleFold folds or unfolds the selected group.
func (o *outline) toggleFold() {
	if g := o.selected().group; g.folded {
		delete(o.Folded, g.id)
	} else {
		o.Folded[g.id] = true
	}
	o.arrange()
}
