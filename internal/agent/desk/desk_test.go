package desk

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func newDesk(t *testing.T) Desk {
	d := Desk(filepath.Join(t.TempDir(), "desk"))
	if err := d.Make(nil); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestNoNoteIsLost(t *testing.T) {
	d := newDesk(t)
	var hooks sync.WaitGroup
	for range 30 {
		hooks.Go(func() {
			if err := d.Note(func(n *Notes) { n.Answer += "x" }); err != nil {
				t.Error(err)
			}
		})
	}
	hooks.Wait()
	if got := d.Notes().Answer; got != strings.Repeat("x", 30) {
		t.Errorf("the notes hold %q", got)
	}
}

func TestOnlyTheLatestWaiterIsRung(t *testing.T) {
	d := newDesk(t)
	if d.Ring("early") {
		t.Fatal("rang with nobody waiting")
	}
	heard := make(chan string)
	await := func() { heard <- d.Await() }
	// Two that start together may both wait, so more come until one gives way.
	waiting := 0
	for gaveWay := false; !gaveWay; {
		go await()
		waiting++
		select {
		case message := <-heard:
			if gaveWay = true; message != "" {
				t.Fatalf("one that gave way heard %q", message)
			}
		case <-time.After(50 * time.Millisecond):
		}
	}
	rung, all := 0, ""
	for waiting > 1 {
		select {
		case message := <-heard:
			all += message
			waiting--
		case <-time.After(50 * time.Millisecond):
			if d.Ring("mail") {
				rung++
			}
		}
	}
	if rung == 0 || all != strings.Repeat("mail", rung) {
		t.Errorf("rang %d times, and they heard %q", rung, all)
	}
}
