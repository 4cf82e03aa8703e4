package tui

import (
	"cmp"
	"slices"

	"director/internal/conversation"
)

// keptBytes is about how much of a conversation is kept, where the screen needs no more.
const keptBytes = 2 << 20

// transcript is the stretch of a conversation that is in memory. Its pages stay as they came,
// since a call's result may be in the page after the call's.
type transcript struct {
	pages []conversation.Page
	// start is where the stretch begins, and next where the log goes on. More means that it does.
	start, next conversation.Position
	more        bool
}

func transcriptOf(page conversation.Page) transcript {
	t := transcript{start: page.Start}
	t.addNewer(page)
	return t
}

func (t *transcript) addOlder(page conversation.Page) {
	t.pages, t.start = slices.Insert(t.pages, 0, page), page.Start
}

func (t *transcript) addNewer(page conversation.Page) {
	if t.next, t.more = page.Next, page.More; len(page.Entries) == 0 {
		return
	}
	// A record that is still being written is sent again and again.
	t.pages = append(slices.DeleteFunc(t.pages, func(old conversation.Page) bool { return old.Start >= page.Start }), page)
}

// entries is those for a person to read, in order.
func (t *transcript) entries() []conversation.Entry {
	lists := make([][]conversation.Entry, len(t.pages))
	for i, page := range t.pages {
		lists[i] = page.Entries
	}
	entries := slices.DeleteFunc(conversation.Join(lists...), func(e conversation.Entry) bool { return !e.Shown() })
	slices.SortStableFunc(entries, func(a, b conversation.Entry) int { return cmp.Compare(a.Position, b.Position) })
	return entries
}

// trim drops pages that lie outside the positions while too much is kept, and reports whether it dropped any.
func (t *transcript) trim(from, to conversation.Position) (dropped bool) {
	excess := -keptBytes
	for _, page := range t.pages {
		excess += conversation.Size(page.Entries)
	}
	for ; excess > 0 && len(t.pages) > 1; dropped = true {
		drop := len(t.pages) - 1
		switch {
		case t.pages[1].Start <= from:
			drop, t.start = 0, t.pages[1].Start
		case t.pages[drop].Start > to:
			t.next, t.more = t.pages[drop].Start, true
		default:
			return dropped
		}
		excess -= conversation.Size(t.pages[drop].Entries)
		t.pages = slices.Delete(t.pages, drop, drop+1)
	}
	return dropped
}
