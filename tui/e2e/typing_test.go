package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/termtest"
)

func TestADraftGoesThroughThePersonsEditorAndOutlastsTheDashboard(t *testing.T) {
	f := newFleet(t)
	echo(f, "one")
	script := filepath.Join(t.TempDir(), "my editor")
	f.Write(script, `printf 'editing %s: ' "$(cat "$2")"; read -r more; printf '%s %s %s\n' "$(cat "$2")" "$1" "$more" >"$2"`)
	term := termtest.Open(f.With("VISUAL=sh '"+script+"' and"), 100, 24, "sh", "-c", "trap : INT; director; VISUAL=no-such-editor director; cat").Await("1 one")

	term.Type("pbread").Await("keep draft").Press("C-g").Await("editing bread:").Type("butter\r").Await("bread and butter", "Prompt for")
	term.Press("C-g").Await("editing bread and butter:").Press("C-c").Await("the text is as it was", "bread and butter")
	term.Press("C-c").AwaitGone("Prompt for").Type("P").Await(" draft ─")
	term.Press("C-c").AwaitGone("Prompt for").Type("/one\r").Await("clear filter").Type("q").AwaitGone("clear filter").Await("1 one")

	term.Type("p").Await("bread and butter").Press("C-g").Await("there is no editor").Press("Enter").Await("one heard bread and butter")
}

func TestQueuedPromptsAreEditedAndTakenBack(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "a", "--", "sh", "-c", `printf '\033]7501;state=working\007busy\n'; exec cat`)
	f.Await("a", func(s api.Session) bool { return s.State == fleet.Working })
	for _, prompt := range []string{"first", "second", "third"} {
		f.Run("session", "prompt", "a", prompt)
	}
	term := cockpit(f).Await("3 queued").Type("U").Await("• first", "• third")
	term.Press("Enter").Await("Queued prompt for a").Type(" of all\r").Await("• first of all")
	term.Type("jx").Await("Prompt for a", "second", "recalled", "Took 1 prompt back")

	listed := f.Run("session", "prompt", "a", "--list")
	id, _, _ := strings.Cut(listed, ":")
	if !strings.Contains(listed, "first of all") || strings.Contains(listed, "second") {
		t.Errorf("the queue is %s", listed)
	}
	f.Run("session", "prompt", "a", "--id", id, "changed")
	if taken := f.Run("session", "prompt", "a", "--id", id, "--cancel"); !strings.Contains(taken, "changed") || !strings.Contains(taken, "has 1 queued prompt") {
		t.Errorf("taking one back says %s", taken)
	}
	f.Refused("has no queued prompt", "session", "prompt", "a", "--id", id, "too late")
}
