//go:build picture

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"director/internal/testkit/picture"
	"director/internal/testkit/termtest"
)

// TestPictures takes the docs' pictures of the real demo, in real tmux. They are of a second dashboard, which has no captions.
func TestPictures(t *testing.T) {
	f := newFleet(t)
	termtest.Open(f, 170, 40, "director", "demo").Await("fixtures ↓ landed", "invoice api ⚡ schema", "schema asks", "lost triage")
	dirs, _ := filepath.Glob(filepath.Join(f.Env.Get("TMPDIR"), "director-demo-*"))
	settings := filepath.Join(dirs[0], "fleet", "config.toml")
	own, err := os.ReadFile(settings)
	if err != nil {
		t.Fatal(err)
	}
	// The demo's folders are shown as being at home.
	viewer := f.With("HOME="+dirs[0], "DIRECTOR_HOME="+filepath.Dir(settings), "CLAUDE_CONFIG_DIR="+dirs[0])

	for _, theme := range []struct {
		name     string
		terminal picture.Terminal
	}{{"light", picture.Light}, {"dark", picture.Dark}} {
		f.Write(settings, string(own)+`dashboard.theme = "`+theme.name+`"`)
		term := termtest.Open(viewer, 160, 30, "director").Await("1 design")
		save := func(name string, shown ...string) {
			if err := picture.Save("../../docs/"+name+"-"+theme.name+".png", term.Await(shown...).Screen(), theme.terminal); err != nil {
				t.Fatal(err)
			}
		}
		term.Type("gjjjj")
		save("cockpit", "Do you want to proceed?")
		term.Resize(140, 25).Type("v")
		save("map", "Sub-agent", "Round once")
		term.Resize(28, 33).Type("vGi")
		save("rail", "Standalone", "? help")
		if theme.name == "light" {
			term.Close()
			continue
		}
		term.Type("igj").Resize(124, 25).Await("rail map").Type("D")
		save("digest", "Cut off", "go there")
		term.Press("Escape").AwaitGone("go there").Type("u")
		save("usage", "Peak", "Total")
		term.Press("Escape").AwaitGone("Total").Type("c").Await("following", "my mail").Type("g").Await("▸ Run go test").Type("jj\r")
		save("reader", "want 12.345")
		term.Type("qGkk").Await("▌● 8 csv export").Type(":la")
		save("palette", "Land the work")
		term.Press("Escape").AwaitGone("Land the work").Resize(124, 32).Type("d").Await("WriteAll")
		term.Mouse(termtest.Click, `rows := [][]`).Type("c").Await("Comment on").Type("The heading is new. Say so in the changelog.\r")
		save("diff", "» The heading")
		term.Type("q").Await("9 Explain").Resize(124, 25).Type("G\r")
		save("stage", "F12 back", "comes back here", "Always EUR")
		term.Close()
	}
}
