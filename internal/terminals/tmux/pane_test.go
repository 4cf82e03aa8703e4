package tmux

import (
	"syscall"
	"testing"
)

func TestASignalIsReadByNumberOrByName(t *testing.T) {
	for word, want := range map[string]syscall.Signal{"15": syscall.SIGTERM, "term": syscall.SIGTERM, "KILL": syscall.SIGKILL, "": 0} {
		if got := parsePane("1  " + word + " 80 24 0 0 0 0 title"); got.Signal != want || got.Code != nil {
			t.Errorf("%q: got %+v", word, got)
		}
	}
}
