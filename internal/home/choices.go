package home

import (
	"net/url"
	"path/filepath"
)

// ChoicesFile is where dashboards keep the last choices of the form for a new session. The host is empty for this machine.
func (h Home) ChoicesFile(host string) string {
	return filepath.Join(h.State, "choices", "last@"+url.PathEscape(host)+".json")
}
