package tui

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/ui"
)

// notes is the lines above the footer: the status, slow requests, warnings and the demo's caption.
type notes struct {
	ui.Widgets
	status   *status
	requests *requests
	hosts    *hostSet
	dialogs  *ui.Stack
	absence  *absence
	failures *failures

	caption string
	// dismissed holds the text of each warning that the person has dismissed.
	dismissed map[string]bool
}

// lines puts the most urgent first.
func (n *notes) lines(width, maxLines int) []ui.Line {
	var lines []ui.Line
	add := func(s ui.Span) { lines = append(lines, ui.Excerpt(s, width, maxLines-len(lines))...) }
	keys := n.Keys
	if n.dialogs.Top() != nil {
		keys = nil
	}
	add(n.status.span(n.Theme, keys))
	add(n.Muted.Span(n.requests.progress()))
	add(n.Warning.Span(n.hosts.primary().linkWarning()))
	for _, warning := range n.warnings() {
		add(n.Warning.Span(warning))
	}
	add(n.Accent.Span(n.absence.note()))
	add(n.Accent.Span(n.caption))
	return lines
}

// warnings returns those that the person can dismiss, and has not.
func (n *notes) warnings() []string {
	warnings, b := slices.Concat([]string(*n.failures), n.hosts.linkWarnings()), n.hosts.board
	add := func(warning string) {
		if !n.dismissed[warning] {
			warnings = append(warnings, warning)
		}
	}
	for _, h := range n.hosts.all {
		for _, warning := range h.snapshot.Warnings {
			add(strings.TrimSpace(h.suffix() + " " + offering(warning, nil)))
		}
	}
	// While a run's author is live, the author's row shows that the run needs the person.
	for _, r := range b.runs {
		if author := b.byID[r.Author]; r.NeedsYou && (author == nil || !author.live()) {
			add(r.Name + " is " + string(r.State) + ": " + n.Keys.Label(workflows) + " shows the run.")
		}
	}
	if len(b.lost) > 0 && n.dialogs.Top() == nil {
		add(lostSessionsText(len(b.lost)) + " " + n.Keys.Label(restore) + " restores.")
	} else if slices.ContainsFunc(b.cutOff, (*session).live) && n.dialogs.Top() == nil {
		add("Cut off in a turn: " + namesOf(b.cutOff) + ". " + n.Keys.Label(restore) + " continues.")
	}
	return warnings
}

func (n *notes) dismissWarnings() {
	for _, warning := range n.warnings() {
		n.dismissed[warning] = true
	}
	*n.failures = nil
	n.hosts.dismissLinkWarnings()
}

// readCaptions shows each caption until the next arrives.
func (n *notes) readCaptions(ctx context.Context, captions <-chan string) tea.Cmd {
	if captions == nil {
		return nil
	}
	return func() tea.Msg {
		select {
		case <-ctx.Done():
			return nil
		case caption, open := <-captions:
			if !open {
				return nil
			}
			return ui.Callback(func() tea.Cmd {
				n.caption = caption
				return n.readCaptions(ctx, captions)
			})
		}
	}
}
