package runs

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"director/fleet"
)

func TestEachFolderOfWorkHasItsTurn(t *testing.T) {
	for folders, want := range map[int]string{0: "", 1: "0 0", 3: "0 1 2 0 1 2", 50: "0 1 10 11 12 13"} {
		f, now := fleet.New(), time.Now()
		for i := range 2 * folders {
			s := &fleet.Session{}
			s.State, s.Program.Dir, s.Changes.Branch = fleet.Working, fmt.Sprint(i/2), "main"
			f.Sessions[fleet.SessionID(fmt.Sprint(i))] = s
		}
		r := rota{last: now}
		var turns []string
		for second := range 31 {
			if folder, _ := r.turn(f, now.Add(time.Duration(second)*time.Second)); folder != "" {
				turns = append(turns, folder)
			}
		}
		if got := strings.Join(turns, " "); got != want {
			t.Errorf("of %d folders, half a minute measured %q", folders, got)
		}
	}
}
