package tui

import "director/tui/internal/ui"

// status is the result of the person's last action. It is shown until their next key or click.
type status struct {
	message string
	failed  bool
}

func (s *status) inform(message string) { s.message, s.failed = message, false }

func (s *status) fail(err error) { s.message, s.failed = err.Error(), true }

func (s *status) clear() { s.message = "" }

func (s *status) span(t *ui.Theme, keys ui.Keys) ui.Span {
	if s.failed {
		return t.Warning.Span(offering(s.message, keys))
	}
	return t.Text.Span(offering(s.message, keys))
}
