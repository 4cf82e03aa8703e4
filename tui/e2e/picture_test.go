//go:build picture

package e2e

import (
	"testing"

	"director/internal/testkit/picture"
	"director/internal/testkit/termtest"
	"director/internal/text/grid"
)

// TestPictures takes the docs' pictures of the real demo, in real tmux.
func TestPictures(t *testing.T) {
	for theme, terminal := range map[string]picture.Terminal{"dark": picture.Dark, "light": picture.Light} {
		t.Run(theme, func(t *testing.T) {
			f := newFleet(t)
			f.Configure(`dashboard.theme = "` + theme + `"`)
			save := func(name string, screen grid.Grid) {
				if err := picture.Save("../../docs/"+name+"-"+theme+".png", screen, terminal); err != nil {
					t.Fatal(err)
				}
			}
			// The demo's folders are shown as being at home.
			term := termtest.Open(f.With("TMPDIR="+f.Dir), 124, 25, "director", "demo").Await("Your turn").AwaitGone("Your turn")
			save("cockpit", term.Screen())
			save("map", term.Resize(124, 25).Type("v").Await("Sub-agent", "Write the changelog").Screen())
			save("rail", term.Resize(28, 22).Type("vjjji").Await("Supervised by design", "? help").Screen())
			if theme == "light" {
				return
			}
			term.Type("ig").Resize(124, 25).Await("rail map")
			save("digest", term.Type("D").Await("Cut off", "go there").Screen())
			term.Press("Escape").AwaitGone("go there").Type("G\r").Await("F12 back", "comes back here", "Always EUR")
			save("stage", term.Screen())
		})
	}
}
