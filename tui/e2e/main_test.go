// Package e2e drives the built binary's dashboard in real tmux, and reads the screen.
package e2e

import (
	"fmt"
	"testing"

	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

func newFleet(t *testing.T) *sandbox.Fleet {
	t.Parallel()
	return sandbox.New(t)
}

func cockpit(f *sandbox.Fleet) *termtest.Terminal { return termtest.Open(f, 120, 30, "director") }

// echo spawns a session that is ready, and answers each line with its name and that line.
func echo(f *sandbox.Fleet, name string) {
	f.Spawn("--name", name, "--", "sh", "-c",
		`printf '\033]7501;state=idle\007this is %s\n' "$0"; while read -r line; do echo "$0 heard $line"; done`, name)
}

func awaitEqual[T comparable](t *testing.T, what string, want T, got func() T) {
	t.Helper()
	sandbox.Eventually(t, func() error {
		if got := got(); got != want {
			return fmt.Errorf("%s: got %v, want %v", what, got, want)
		}
		return nil
	})
}
