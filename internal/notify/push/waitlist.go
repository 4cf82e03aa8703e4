package push

import (
	"encoding/json"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/home"
	"director/internal/system/smallfile"
)

const (
	// settleTime lets a host's snapshot catch up with its alert, which comes on another stream.
	settleTime = time.Second
	// together is how long a push waits for others that are about to fall due.
	together = 10 * time.Second
	// Each retry waits four times as long as the last, so that all the tries span 11 minutes.
	firstRetry  = 2 * time.Second
	maxTries    = 6
	maxFileSize = 4 << 20
)

// standing is whether a session still wants the person.
type standing int

const (
	dealtWith standing = iota
	wanted
	// unknown is a session of a host that is out of reach.
	unknown
)

// wait is a need that has not been pushed. The tags are the file's format.
type wait struct {
	Since   time.Time `json:"since"`
	Tries   int       `json:"tries,omitempty"`
	RetryAt time.Time `json:"retry_at,omitzero"`
}

// waits are by the session that has the need. A new need takes the place of its last.
type waits map[fleet.SessionID]wait

// waitlist is kept in a file, so that a restart of the daemon neither loses a push nor repeats one.
type waitlist struct {
	path string

	mu         sync.Mutex
	all, saved waits
}

func loadWaitlist(h home.Home) *waitlist {
	w := &waitlist{path: filepath.Join(h.State, "pushes.json"), all: waits{}}
	if data, err := smallfile.Read(w.path, maxFileSize); err == nil && json.Unmarshal(data, &w.saved) == nil {
		maps.Copy(w.all, w.saved)
	}
	return w
}

// save is for one goroutine only. After a failure the list still holds until the daemon ends.
func (w *waitlist) save() {
	w.mu.Lock()
	all := maps.Clone(w.all)
	w.mu.Unlock()
	if maps.Equal(all, w.saved) {
		return
	}
	w.saved = all
	data, err := json.Marshal(all)
	if err == nil {
		err = smallfile.Replace(w.path, data)
	}
	if err != nil {
		slog.Warn("cannot save the pushes that wait", "error", err)
	}
}

func (w *waitlist) empty() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.all) == 0
}

func (w *waitlist) add(id fleet.SessionID, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.all[id] = wait{Since: now.Round(0)} // Time asleep counts too.
}

// due drops what has been dealt with. It returns what to push now, or else when to ask again, if ever.
func (w *waitlist) due(standingOf func(fleet.SessionID) standing, after time.Duration, now time.Time) (due waits, next time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var looks, pushes []time.Time
	due = waits{}
	for id, one := range w.all {
		switch standing, settled := standingOf(id), one.Since.Add(settleTime); {
		case standing == dealtWith && now.Before(settled):
			looks = append(looks, settled)
		case standing == dealtWith:
			delete(w.all, id)
		case standing == wanted:
			at := one.Since.Add(after)
			if one.Tries > 0 {
				at = one.RetryAt
			}
			if pushes = append(pushes, at); !at.After(now) {
				due[id] = one
			}
		}
	}
	if at := lastTogether(pushes); at.After(now) {
		due, looks = nil, append(looks, at)
	}
	if len(looks) > 0 {
		next = slices.MinFunc(looks, time.Time.Compare)
	}
	return due, next
}

// lastTogether returns the last of the times that closely follow the first, or zero if there are none.
func lastTogether(times []time.Time) (last time.Time) {
	slices.SortFunc(times, time.Time.Compare)
	for _, at := range times {
		if at.Sub(times[0]) <= together {
			last = at
		}
	}
	return last
}

// remove leaves a newer need that came while these were being sent.
func (w *waitlist) remove(sent waits) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.all, func(id fleet.SessionID, one wait) bool { return sent[id] == one })
}

// postpone gives up on those that have had their tries.
func (w *waitlist) postpone(failed waits, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for id, one := range failed {
		switch {
		case w.all[id] != one:
		case one.Tries+1 >= maxTries:
			delete(w.all, id)
		default:
			w.all[id] = wait{one.Since, one.Tries + 1, now.Round(0).Add(firstRetry << (2 * one.Tries))}
		}
	}
}
