package runs

import (
	"slices"
	"time"

	"director/fleet"
)

const (
	// remeasureInterval is how often the changes of a session that works are measured.
	remeasureInterval = 15 * time.Second
	// minRemeasureGap is the least time between two such measurements, so that many sessions cost no more than three.
	minRemeasureGap = 5 * time.Second
)

// rota takes the folders in which sessions work in turn.
type rota struct {
	folder string
	last   time.Time
}

// turn gives the folder that is to be measured again now, if any, and a channel for the next turn.
func (r *rota) turn(f *fleet.Fleet, now time.Time) (folder string, next <-chan time.Time) {
	var folders []string
	for _, s := range f.Sessions {
		if s.State == fleet.Working && s.Changes.Branch != "" {
			folders = append(folders, s.Program.Dir)
		}
	}
	if len(folders) == 0 {
		return "", nil
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	gap := max(remeasureInterval/time.Duration(len(folders)), minRemeasureGap)
	if now.Sub(r.last) >= gap {
		following := slices.IndexFunc(folders, func(other string) bool { return other > r.folder })
		folder = folders[max(following, 0)]
		r.folder, r.last = folder, now
	}
	return folder, time.After(gap - now.Sub(r.last))
}
