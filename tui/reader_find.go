package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/conversation"
	"director/tui/internal/ui"
)

// place is a row of a block.
type place struct {
	block blockID
	row   int
}

func (a place) compare(b place) int {
	return cmp.Or(a.block.compare(b.block), cmp.Compare(a.row, b.row))
}

// The places before and after all others.
var (
	firstPlace = place{block: blockID{position: -1}}
	lastPlace  = place{block: blockID{position: conversation.End}}
)

// finder is a search within a reader. Matches that are in memory are found at once, and the daemon
// says where the others are.
type finder struct {
	text  string
	query *conversation.Query
	// hits is the positions of the prompts and answers that match, in order. None is missing
	// before reached, or at all once done is set.
	hits    []conversation.Position
	reached conversation.Position
	done    bool
	// stop is nil until the daemon has been asked.
	stop context.CancelFunc
	// at is the match that the reader is on.
	at place
}

func (f *finder) addHit(position conversation.Position) {
	if i, known := slices.BinarySearch(f.hits, position); !known {
		f.hits = slices.Insert(f.hits, i, position)
	}
}

// progress counts prompts and answers, and not each match in them.
func (f *finder) progress(selected conversation.Position) string {
	i, onHit := slices.BinarySearch(f.hits, selected)
	switch {
	case !f.done:
		return "searching…"
	case len(f.hits) > 1 && onHit:
		return fmt.Sprintf("%d of %d", i+1, len(f.hits))
	case len(f.hits) > 1:
		return fmt.Sprintf("%d found", len(f.hits))
	default:
		return ""
	}
}

func (r *reader) stopFinding() {
	if r.find != nil {
		stop(&r.find.stop)
	}
	r.find = nil
}

// findText marks the text wherever it is. Empty text ends the search.
func (r *reader) findText(words string) (started bool) {
	r.stopFinding()
	query, err := conversation.NewQuery(words)
	if err == nil {
		r.find = &finder{text: words, query: query, at: lastPlace}
	} else if strings.TrimSpace(words) != "" {
		r.status.inform("That is too long to search for.")
	}
	return err == nil
}

func (r *reader) startFinding() tea.Cmd {
	f := r.find
	if f == nil || f.stop != nil || r.id == "" {
		return nil
	}
	ctx, cancel := context.WithCancel(r.ctx)
	f.stop = cancel
	request := api.SearchRequest{Environment: r.host.environment(r.env), Text: f.text, ID: r.id}
	return search(ctx, r.requests.runner, r.host, request, func(m api.Match) {
		f.addHit(m.Position)
		f.reached = m.Position
	}, func(err error) {
		if f.done = true; err != nil {
			r.status.fail(fmt.Errorf("not all of the conversation was searched: %w", err))
		}
	})
}

// goToMatch goes to the next (1) or the previous (-1): from the last one if that is in view, or else from the screen's edge.
func (r *reader) goToMatch(direction int) {
	v := &r.view
	if r.find == nil {
		r.status.inform("Nothing is searched for yet: " + r.Keys.Label(findText) + " does that.")
		return
	}
	from := r.find.at
	if len(v.blocks) > 0 && !r.inView(from) {
		row := v.top - 1
		if direction < 0 {
			row = v.top + v.height
		}
		b := v.blocks[v.indexAt(row)]
		from = place{b.id, row - b.top}
	}
	r.seekMatch(from, direction)
}

func (r *reader) inView(p place) bool {
	v := &r.view
	b := v.blocks[v.indexOf(p.block)]
	return b.id == p.block && b.top+p.row >= v.top && b.top+p.row < v.top+v.height
}

// seekMatch goes round the end of the conversation once.
func (r *reader) seekMatch(from place, direction int) {
	f, wrapped := r.find, false
	r.seek = func() bool {
		for r.find == f {
			t := r.transcript
			hit, known := f.hitBeyond(from.block.position, direction)
			unseen := known && (hit < t.start || t.more && hit >= t.next)
			// What is in memory is searched only if it has the place, or the hit that comes next.
			inMemory := (from.block.position >= t.start && (from.block.position < t.next || !t.more)) || known && !unseen || t.start == 0 && !t.more
			switch {
			case inMemory && r.showMatch(from, direction):
				return true
			case !f.done && r.id != "" && (!known || f.reached < max(hit, from.block.position)):
				return false
			case unseen:
				r.jumpTo(hit)
				return false
			case known:
				from = place{block: blockID{position: hit}} // A later record has rewritten that one.
			case wrapped:
				r.status.inform("Nothing matches.")
				return true
			case direction > 0:
				from, wrapped = firstPlace, true
			default:
				from, wrapped = lastPlace, true
			}
		}
		return true
	}
}

// hitBeyond is the nearest hit after (1) or before (-1) a position.
func (f *finder) hitBeyond(position conversation.Position, direction int) (hit conversation.Position, found bool) {
	i, exact := slices.BinarySearch(f.hits, position)
	if exact || direction < 0 {
		i += direction
	}
	if i < 0 || i >= len(f.hits) {
		return 0, false
	}
	return f.hits[i], true
}

// showMatch reports whether memory has a match beyond a place.
func (r *reader) showMatch(from place, direction int) bool {
	v := &r.view
	for i := v.indexOf(from.block); i >= 0 && i < len(v.blocks); i += direction {
		b, rows := v.blocks[i], slices.All(v.blocks[i].matchRows)
		if direction < 0 {
			rows = slices.Backward(b.matchRows)
		}
		for _, row := range rows {
			if at := (place{b.id, row}); at.compare(from) == direction {
				above := v.height / 3
				if r.inView(at) {
					above = b.top + row - v.top
				}
				r.find.at = at
				r.find.addHit(b.Position)
				v.show(i, row, above)
				return true
			}
		}
	}
	return false
}

// findBar asks for the text to find. It takes the footer's place.
type findBar struct {
	footerInput
	reader *reader
}

func (r *reader) openFindBar() tea.Cmd {
	return r.open(&findBar{footerInput{Widgets: r.Widgets, input: r.NewLineInput("", "find in the whole conversation")}, r})
}

func (b *findBar) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if !b.Keys.Is(msg, ui.Confirm) {
		b.input.Press(msg)
		return nil, false
	}
	// At the end of a conversation, the latest match is the nearest.
	if r := b.reader; r.findText(b.input.Value()) && r.view.atEnd {
		r.goToMatch(-1)
	} else if r.find != nil {
		r.goToMatch(1)
	}
	return nil, true
}

func (b *findBar) Draw() { b.draw(b.Hints()) }

func (b *findBar) Hints() []ui.Hint {
	return []ui.Hint{b.Keys.Hint(ui.Confirm, "find"), b.Keys.Hint(ui.Cancel, "cancel")}
}
