package push

import (
	"maps"
	"slices"
	"testing"
	"time"

	"director/fleet"
	"director/internal/home"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func TestWhatFallsDueTogetherGoesTogether(t *testing.T) {
	w := loadWaitlist(home.At(t.TempDir()))
	standings := map[fleet.SessionID]standing{"a": wanted, "b": wanted, "late": wanted, "answered": dealtWith, "far@big": unknown}
	for id, delay := range map[fleet.SessionID]time.Duration{"a": 0, "b": 5 * time.Second, "late": time.Minute, "answered": 0, "far@big": 0} {
		w.add(id, noon.Add(delay))
	}
	now := noon.Add(2 * time.Minute)
	for _, want := range [][]fleet.SessionID{nil, {"a", "b"}, nil, {"late"}, nil} {
		due, next := w.due(func(id fleet.SessionID) standing { return standings[id] }, 2*time.Minute, now)
		if got := slices.Sorted(maps.Keys(due)); !slices.Equal(got, want) {
			t.Fatalf("at %v: got %v, want %v", now, got, want)
		}
		if w.remove(due); want == nil {
			now = next
		}
	}
	if _, kept := w.all["far@big"]; !now.IsZero() || !kept || len(w.all) != 1 {
		t.Errorf("a timer is set for %v, and %v wait", now, w.all)
	}
}

func TestAPushIsTriedSixTimes(t *testing.T) {
	w := loadWaitlist(home.At(t.TempDir()))
	w.add("a", noon)
	now, tries := noon, 0
	for !w.empty() {
		if due, next := w.due(func(fleet.SessionID) standing { return wanted }, 0, now); len(due) == 0 {
			now = next
		} else {
			w.postpone(due, now)
			tries++
		}
	}
	if took := now.Sub(noon).Round(time.Minute); tries != 6 || took != 11*time.Minute {
		t.Errorf("%d tries in %v", tries, took)
	}
}
