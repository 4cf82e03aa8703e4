package daemon_test

import (
	"os"
	"path/filepath"
	"testing"

	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func TestALetterboxThatWasCleanedAwayIsMadeAgain(t *testing.T) {
	f := newFleet(t)
	client := sandboxed(f, "session", "spawn")
	folders, _ := filepath.Glob(filepath.Join(f.Env.Get("TMPDIR"), "director-*"))
	for range 2 {
		must(t, os.RemoveAll(folders[0]))
		sandbox.Eventually(t, func() error {
			_, err := api.Fleet.Call(t.Context(), client, api.None{})
			return err
		})
	}
}
