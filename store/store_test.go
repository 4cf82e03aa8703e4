package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"director/fleet"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// saved returns a closed database with a backup, and the fleet that both hold.
func saved(t *testing.T) (string, *fleet.Fleet) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fleet.db")
	s, f, err := Open(path)
	must(t, err)
	must(t, f.CreateMission("m", "Billing", "why", "", noon))
	for i := range 40 {
		id := fleet.SessionID(fmt.Sprint("s", i))
		req := fleet.Spawn{ID: id, Name: "名 " + string(id), Mission: "m"}
		if i > 0 {
			req.Caller = "s0"
		}
		_, err := f.Spawn(req, noon)
		must(t, err)
		f.Observe(id, fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Question, Detail: "Which?"}, noon)
	}
	must(t, f.Enqueue("s1", "p", "next"))
	must(t, errors.Join(s.Save(f), s.Backup(), s.Close()))
	return path, f
}

func reopened(t *testing.T, path string, want *fleet.Fleet) *Store {
	t.Helper()
	s, got, err := Open(path)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	return s
}

func TestWhatIsSavedComesBack(t *testing.T) {
	path, f := saved(t)
	s := reopened(t, path, f)
	f.End("s1", fleet.Ending{}, noon)
	must(t, errors.Join(s.Save(f), s.SaveScreen("s1", "bye"), s.SaveScreen("nobody", "bye")))
	screen := func(id fleet.SessionID, want string) {
		t.Helper()
		if got, err := s.Screen(id); got != want || err != nil {
			t.Fatalf("the screen of %s is %q, %v", id, got, err)
		}
	}
	screen("s1", "bye")
	screen("nobody", "")
	must(t, errors.Join(f.Remove("s1"), s.Save(f)))
	screen("s1", "")
	must(t, s.Close())
	reopened(t, path, f)
}

func TestSavingNoChangeWritesNothing(t *testing.T) {
	path, _ := saved(t)
	before := read(t, path)
	s, f, err := Open(path)
	must(t, err)
	must(t, errors.Join(s.Save(f.Clone()), s.Close()))
	if !bytes.Equal(read(t, path), before) {
		t.Fatal("the file changed")
	}
}

func TestMigrationAndTheRefusalOfANewerFormat(t *testing.T) {
	path, f := saved(t)
	before := read(t, path)
	failing := func(*bolt.Tx) error { return errors.New("no") }
	if _, err := open(path, slices.Concat(migrations, []migration{createBuckets("next"), failing})); err == nil || !bytes.Equal(read(t, path), before) {
		t.Fatal("a failed migration must change nothing:", err)
	}
	newer, err := open(path, slices.Concat(migrations, []migration{createBuckets("next")}))
	must(t, err)
	if must(t, newer.Close()); !reflect.DeepEqual(newer.saved, f) {
		t.Fatal("the migration lost something")
	}
	before = read(t, path)
	if _, _, err := Open(path); !errors.Is(err, ErrNewer) || !bytes.Equal(read(t, path), before) {
		t.Fatal("a newer database must be refused untouched:", err)
	}
	reopened(t, fmt.Sprintf("%s.format-%d", path, len(migrations)), f)
}

func TestDamageIsSetAsideAndTheBackupUsed(t *testing.T) {
	path, f := saved(t)
	sound, page := read(t, path), os.Getpagesize()
	damages := map[string][]byte{"empty": nil, "a stub": sound[:100], "three pages": sound[:3*page], "text": []byte(strings.Repeat("no database\n", 2000))}
	// The first two pages are each other's spare, and bbolt falls back by itself.
	for i := 2; i < len(sound)/page; i++ {
		damages[fmt.Sprint("page ", i, " zeroed")] = slices.Concat(sound[:i*page], make([]byte, page), sound[(i+1)*page:])
	}
	noticed := 0
	for name, damaged := range damages {
		t.Run(name, func(t *testing.T) {
			copied := filepath.Join(t.TempDir(), "fleet.db")
			must(t, errors.Join(os.WriteFile(copied, damaged, 0o600), os.WriteFile(backupPath(copied), read(t, backupPath(path)), 0o600)))
			if s, _, err := Open(copied); errors.Is(err, ErrDamaged) {
				noticed++
				recovery, err := Recover(copied, noon)
				if err != nil || recovery.BackupTime.IsZero() || !bytes.Equal(read(t, recovery.SetAside), damaged) {
					t.Fatal(recovery, err)
				}
			} else {
				must(t, err)
				must(t, s.Close())
			}
			reopened(t, copied, f)
		})
	}
	if noticed < 8 {
		t.Errorf("only %d kinds of damage were noticed", noticed)
	}
}

func TestADamagedBackupIsSetAsideToo(t *testing.T) {
	path, _ := saved(t)
	must(t, errors.Join(os.Truncate(path, 5000), os.Truncate(backupPath(path), 5000)))
	if recovery, err := Recover(path, noon); err != nil || !recovery.BackupTime.IsZero() {
		t.Fatal(recovery, err)
	}
	reopened(t, path, fleet.New())
}

func TestAMissingDatabaseComesBackFromItsBackup(t *testing.T) {
	path, f := saved(t)
	must(t, os.Remove(path))
	if _, _, err := Open(path); !errors.Is(err, ErrDamaged) {
		t.Fatal(err)
	}
	_, err := Recover(path, noon)
	must(t, err)
	reopened(t, path, f)
}

func TestDamageToAnOpenDatabaseDoesNotReachTheBackup(t *testing.T) {
	path, f := saved(t)
	s, sound := reopened(t, path, f), read(t, backupPath(path))
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteAt(make([]byte, len(sound)-2*os.Getpagesize()), int64(2*os.Getpagesize()))
	must(t, errors.Join(err, file.Close()))
	if err := s.Backup(); !errors.Is(err, ErrDamaged) || !bytes.Equal(read(t, backupPath(path)), sound) {
		t.Fatal(err)
	}
}

func size(t *testing.T, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info.Size()
}

func TestSpaceIsGivenBackAndNeverCopiedAgain(t *testing.T) {
	const small = 256 << 10
	path, f := saved(t)
	s := reopened(t, path, f)
	large := strings.Repeat("x", fleet.MaxPromptBytes)
	must(t, errors.Join(f.Enqueue("s2", "a", large), f.Enqueue("s2", "b", large), s.Save(f)))
	f.CancelPrompts("s2")
	f.End("s3", fleet.Ending{}, noon)
	must(t, errors.Join(s.Save(f), s.SaveScreen("s3", large), s.Backup()))
	if got := size(t, backupPath(path)); got > small {
		t.Errorf("the backup has %d bytes", got)
	}

	must(t, errors.Join(f.Remove("s3"), s.Save(f), s.Close()))
	if left, _ := os.ReadDir(screenFolder(path)); len(left) > 0 {
		t.Errorf("screens are left: %v", left)
	}
	reopened(t, path, f)
	if got := size(t, path); got > small {
		t.Errorf("the database has %d bytes", got)
	}
}
