package daemon

import (
	"errors"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"director/fleet"
)

func TestWhileNothingCanBeSavedChangesAreRefusedAndFactsAreKept(t *testing.T) {
	var full atomic.Bool
	var saved atomic.Pointer[fleet.Fleet]
	l := newLedger(fleet.New(), func(f *fleet.Fleet) error {
		if full.Load() {
			return syscall.ENOSPC
		}
		saved.Store(f)
		return nil
	})
	defer l.close()
	create := func(id fleet.MissionID) func(*fleet.Fleet) error {
		return func(f *fleet.Fleet) error { return f.CreateMission(id, string(id), "", "", time.Now()) }
	}

	full.Store(true)
	if m, err := l.change(create("refused")); !errors.Is(err, syscall.ENOSPC) || len(m.Missions) != 0 {
		t.Fatal(err, m.Missions)
	}
	m := l.record(func(f *fleet.Fleet) { _ = create("fact")(f) })
	if m.Missions["fact"] == nil || !strings.Contains(m.warnings[aboutDisk], "no space left") {
		t.Fatal(m.Missions, m.warnings)
	}

	full.Store(false)
	for m := range l.moments(t.Context()) {
		if len(m.warnings) == 0 {
			break
		}
	}
	if missions := saved.Load().Missions; len(missions) != 1 || missions["fact"] == nil {
		t.Fatal(missions)
	}
}
