package tui

import (
	"slices"
	"sort"

	"director/internal/conversation"
	"director/tui/internal/ui"
)

// blockView is a list of blocks that scrolls, with one of them selected. Its place stays on the
// same text when blocks come, go or change their size.
type blockView struct {
	blocks []*block
	style  blockStyle
	height int
	// top is the first row on the screen, and selected is an index.
	top, selected int
	// atEnd keeps the last block selected and in view.
	atEnd bool
}

func (v *blockView) totalRows() int {
	if len(v.blocks) == 0 {
		return 0
	}
	return v.blocks[len(v.blocks)-1].bottom()
}

// current is the selected block, or an empty one.
func (v *blockView) current() *block {
	if len(v.blocks) == 0 {
		return &block{}
	}
	return v.blocks[v.selected]
}

// indexAt is the block that has a row, or else the one after it. There must be a block.
func (v *blockView) indexAt(row int) int {
	return sort.Search(len(v.blocks)-1, func(i int) bool { return v.blocks[i].bottom() > row })
}

// indexOf is the block with an id, or else the one after it, or the last.
func (v *blockView) indexOf(id blockID) int {
	return sort.Search(len(v.blocks)-1, func(i int) bool { return v.blocks[i].id.compare(id) >= 0 })
}

// setEntries keeps what it has of the blocks that are still there.
func (v *blockView) setEntries(entries []conversation.Entry) {
	blocks := make([]*block, len(entries))
	for i, e := range entries {
		b := &block{Entry: e, id: blockID{position: e.Position}}
		if i > 0 && entries[i-1].Position == e.Position {
			b.id.nth = blocks[i-1].id.nth + 1
		}
		if len(v.blocks) > 0 {
			if old := v.blocks[v.indexOf(b.id)]; old.id == b.id && old.Entry == e {
				b = old
			} else if old.id == b.id {
				b.unfolded = old.unfolded
			}
		}
		blocks[i] = b
	}
	v.setBlocks(blocks)
}

func (v *blockView) setBlocks(blocks []*block) { v.rearrange(func() { v.blocks = blocks }) }

// fit lays every block out again if the style is another.
func (v *blockView) fit(style blockStyle, height int) {
	if v.height = height; style == v.style {
		v.scrollTo(v.top)
		return
	}
	v.rearrange(func() {
		v.style = style
		for _, b := range v.blocks {
			b.rows = nil
		}
	})
}

func (v *blockView) rearrange(change func()) {
	first, selected, width := block{}, v.current().id, v.style.width
	if len(v.blocks) > 0 {
		first = *v.blocks[v.indexAt(v.top)]
	}
	change()
	row := 0
	for i, b := range v.blocks {
		if b.rows == nil {
			v.style.layOut(b)
		}
		if i > 0 && (b.Kind != conversation.Tool || v.blocks[i-1].Kind != conversation.Tool) {
			row++
		}
		b.top, row = row, row+len(b.rows)
	}
	if v.selected = v.indexOf(selected); len(v.blocks) > 0 {
		now, into := v.blocks[v.indexOf(first.id)], v.top-first.top
		if width != v.style.width && into > 0 {
			into = into * len(now.rows) / len(first.rows)
		}
		v.top = now.top + into
	}
	v.scrollTo(v.top)
}

// scrollTo takes the selection along, so that it is always in view.
func (v *blockView) scrollTo(top int) {
	last := max(v.totalRows()-v.height, 0)
	if v.top = ui.Clamp(top, 0, last); v.atEnd || len(v.blocks) == 0 {
		v.top, v.selected = last, max(len(v.blocks)-1, 0)
		return
	}
	lowest := v.indexAt(v.top + v.height - 1)
	if v.blocks[lowest].top >= v.top+v.height {
		lowest--
	}
	v.selected = ui.Clamp(v.selected, v.indexAt(v.top), lowest)
}

// scrollBy takes the selection to the end that cannot be scrolled past.
func (v *blockView) scrollBy(rows int) {
	if v.atEnd = rows > 0 && v.top+rows >= v.totalRows()-v.height; v.top+rows <= 0 {
		v.selected = 0
	}
	v.scrollTo(v.top + rows)
}

// step goes down (1) or up (-1): by a row while the selected block reaches past the screen, and then to its neighbour.
func (v *blockView) step(direction int) {
	b := v.current()
	if direction > 0 && b.bottom() > v.top+v.height || direction < 0 && b.top < v.top {
		v.top += direction
	} else if next := v.selected + direction; next >= 0 && next < len(v.blocks) {
		v.selected, b = next, v.blocks[next]
		v.top = ui.Clamp(v.top, b.top-v.height+1, b.bottom()-1)
	}
	v.atEnd = direction > 0 && v.selected >= len(v.blocks)-1 && v.top+v.height >= v.totalRows()
	v.scrollTo(v.top)
}

// show selects a block, and scrolls so that one of its rows has so many above it.
func (v *blockView) show(index, row, above int) {
	v.selected, v.atEnd = index, false
	v.scrollTo(v.blocks[index].top + row - above)
}

// toggleFold shows as much of the selected call as fits.
func (v *blockView) toggleFold() {
	b := v.current()
	v.atEnd = false
	v.rearrange(func() { b.unfolded, b.rows = !b.unfolded, nil })
	v.selected = slices.Index(v.blocks, b)
	v.scrollTo(ui.ScrollTo(v.top, b.top, min(b.bottom(), b.top+v.height)-1, v.height, v.totalRows()))
	v.atEnd = !b.unfolded && v.selected == len(v.blocks)-1
}
