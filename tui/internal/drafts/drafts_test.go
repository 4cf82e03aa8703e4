package drafts

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func synced(t *testing.T, s *Store) *Store {
	t.Helper()
	if err := s.Sync(); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTwoDashboardsLoseNoneOfEachOthersTexts(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "drafts")
	one, two := New(dir), New(dir)
	one.SetDraft("a", "first\tdraft")
	one.Remember("sent by one")
	two.SetDraft("b", "second")
	two.Remember("sent by two")
	synced(t, one)
	synced(t, two).SetDraft("b", " ")
	synced(t, two)

	later := synced(t, New(dir))
	if later.Draft("a") != "first\tdraft" || later.Draft("b") != "" || !slices.Equal(later.History(), []string{"sent by two", "sent by one"}) || two.Unsaved() {
		t.Errorf("a later dashboard has %+v", later.now)
	}
	for _, path := range []string{dir, later.file()} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v, %v", path, info, err)
		}
	}
}

func TestTheOldestTextsGo(t *testing.T) {
	s := New(t.TempDir())
	for i := range 2 * maxTexts {
		s.Remember(fmt.Sprint(i))
		s.SetDraft(fmt.Sprint(i), "text")
	}
	if synced(t, s); len(s.History()) != maxTexts || s.History()[0] != "199" || len(s.now.Drafts) != maxTexts {
		t.Errorf("it keeps %d drafts, and %v", len(s.now.Drafts), s.History())
	}
	if s.Remember(strings.Repeat("x", maxBytes+1)); len(s.History()) != 1 {
		t.Errorf("it keeps %d texts with a huge one", len(s.History()))
	}
}

func TestASaveThatFailedIsMadeLater(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "drafts")
	if err := os.WriteFile(dir, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := New(dir)
	if s.SetDraft("a", "kept"); s.Sync() == nil || s.Draft("a") != "kept" {
		t.Fatal("a file passed for the folder, or the draft is gone")
	}
	if err := os.Remove(dir); err != nil {
		t.Fatal(err)
	}
	if synced(t, s); synced(t, New(dir)).Draft("a") != "kept" {
		t.Error("the draft was not saved")
	}
}
