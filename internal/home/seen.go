package home

import (
	"os"
	"path/filepath"
	"time"
)

func (h Home) seenFile() string { return filepath.Join(h.State, "last-seen") }

// LastSeen is when the person was last at a dashboard, or zero.
func (h Home) LastSeen() time.Time {
	info, err := os.Stat(h.seenFile())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// MarkSeen records that the person is at a dashboard now. If it fails, a digest only begins earlier.
func (h Home) MarkSeen() { _ = os.WriteFile(h.seenFile(), nil, 0o600) }

// ReviewsDir is where dashboards keep what the person has read of each diff, and their unsent comments.
func (h Home) ReviewsDir() string { return filepath.Join(h.State, "reviews") }

// DraftsDir is where dashboards keep the texts that the person has not sent, and the latest that they have.
func (h Home) DraftsDir() string { return filepath.Join(h.State, "drafts") }
