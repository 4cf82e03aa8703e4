package ledger

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"director/fleet"
)

// disk is a real database on a disk that can be full.
type disk struct {
	database
	full  atomic.Bool
	saved atomic.Pointer[fleet.Fleet]
}

func (d *disk) Save(f *fleet.Fleet) error {
	if d.full.Load() {
		return syscall.ENOSPC
	}
	d.saved.Store(f)
	return d.database.Save(f)
}

func running(t *testing.T) (*Ledger, *disk) {
	l, err := Open(filepath.Join(t.TempDir(), "fleet.db"))
	if err != nil {
		t.Fatal(err)
	}
	d := &disk{database: l.db}
	l.db = d
	var run sync.WaitGroup
	run.Go(func() { l.Run(t.Context()) })
	t.Cleanup(run.Wait)
	return l, d
}

func create(id fleet.MissionID) func(*fleet.Fleet) error {
	return func(f *fleet.Fleet) error { return f.CreateMission(id, string(id), "", "", time.Now()) }
}

func TestWhileNothingCanBeSavedChangesAreRefusedAndFactsAreKept(t *testing.T) {
	l, disk := running(t)
	disk.full.Store(true)
	if state, err := l.Change(create("refused")); !errors.Is(err, syscall.ENOSPC) || len(state.Missions) != 0 {
		t.Fatal(err, state.Missions)
	}
	state := l.Record(func(f *fleet.Fleet) { _ = create("fact")(f) })
	if state.Missions["fact"] == nil || !strings.Contains(state.warnings[aboutDisk], "no space left") {
		t.Fatal(state.Missions, state.warnings)
	}

	disk.full.Store(false)
	for state := range l.States(t.Context()) {
		if len(state.warnings) == 0 {
			break
		}
	}
	if missions := disk.saved.Load().Missions; len(missions) != 1 || missions["fact"] == nil {
		t.Fatal(missions)
	}
}

func TestAChangeThatPanicsIsRefusedWhole(t *testing.T) {
	l, _ := running(t)
	halfDone := func(f *fleet.Fleet) error {
		_ = create("half")(f)
		return f.Rename("nobody", "name")
	}
	if _, err := l.Change(halfDone); err == nil || !strings.Contains(err.Error(), "nothing was changed") {
		t.Fatal(err)
	}
	l.Record(func(f *fleet.Fleet) { _ = halfDone(f) })
	if state, err := l.Change(create("next")); err != nil || len(state.Missions) != 1 {
		t.Fatal(err, state.Missions)
	}
}

func TestOnlyAChangeThatAltersSomethingIsPublished(t *testing.T) {
	l, _ := running(t)
	if before := l.Now(); l.Record(func(f *fleet.Fleet) { f.Expire(time.Now()) }) != before {
		t.Error("a change of nothing was published")
	}
	// By reflection, so that a field which is added to the fleet is not forgotten.
	for i := range reflect.TypeFor[fleet.Fleet]().NumField() {
		changed := fleet.New()
		switch field := reflect.ValueOf(changed).Elem().Field(i); field.Kind() {
		case reflect.Map:
			field.SetMapIndex(reflect.Zero(field.Type().Key()), reflect.New(field.Type().Elem().Elem()))
		case reflect.Int:
			field.SetInt(1)
		default:
			field.SetZero()
		}
		if sameRecords(fleet.New(), changed) {
			t.Errorf("a change of %s is not noticed", reflect.TypeFor[fleet.Fleet]().Field(i).Name)
		}
	}
}
