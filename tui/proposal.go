package tui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

// propose opens a menu at once, so that it has the keys, and asks the daemon what would happen. There is nothing to
// agree to until fill has said that. If fill returns a reason, there is nothing to do.
func propose[Request, Answer any](f *flows, h *host, title string, route api.Route[Request, Answer], request Request, fill func(*ui.Picker, Answer) (whyNot string)) tea.Cmd {
	p := f.NewMenu(title)
	p.Notes = []ui.Span{f.Faint.Span("Looking…")}
	f.open(p)
	return askQuietly(f.requests, h, route, request, func(answer Answer, err error) {
		switch p.Notes = nil; {
		case err != nil:
			p.Notes = []ui.Span{f.Warning.Span(refusalText(err))}
			p.Add(closeChoice)
		default:
			if whyNot := fill(p, answer); whyNot != "" {
				p.Notes = slices.Insert(p.Notes, 0, f.Text.Span(text.Line(whyNot)))
				p.Add(closeChoice)
			} else {
				p.Add(cancelChoice)
			}
		}
	})
}

var closeChoice = ui.Choice{Key: "n", Label: "Close"}

// say adds a paragraph to a menu, if there is reason to.
func say(p *ui.Picker, when bool, ink ui.Ink, format string, values ...any) {
	if when {
		p.Notes = append(p.Notes, ink.Span(text.Line(fmt.Sprintf(format, values...))))
	}
}

// readAbove shows text that a menu has no room for. A menu closes when a choice is picked, so its copy waits below.
func (f *flows) readAbove(menu *ui.Picker, title string, paragraphs ...ui.Span) tea.Cmd {
	again := *menu
	f.open(&again)
	return f.open(f.NewPager(title, maxPageWidth, func(width int) (all ui.Document) {
		for _, paragraph := range paragraphs {
			all.Lines = append(all.Lines, ui.Wrap(paragraph, width)...)
		}
		return all
	}))
}
