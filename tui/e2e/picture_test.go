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
			save("usage", term.Press("Escape").AwaitGone("go there").Type("u").Await("Peak", "Total").Screen())
			term.Press("Escape").AwaitGone("Total").Type("G\r").Await("F12 back", "comes back here", "Always EUR")
			save("stage", term.Screen())
		})
	}
}

// TestPicturesOfTheReader has a log of its own, since the demo's actors keep none.
func TestPicturesOfTheReader(t *testing.T) {
	f := newFleet(t)
	f.Configure(`dashboard.theme = "dark"`)
	newLog(t, f, "design").prompt("Invoices round wrongly in three currencies. Find out why.").
		call("Bash", "rg -n 'float64' billing/", "").call("Bash", "go test ./billing -run Total", "--- FAIL: TestTotal/KWD\n    got 12.34, want 12.345").
		answer("## Two causes\n\n- Totals are **floats**, and are rounded once for each line.\n- `Round` assumes two decimals, but JPY has none and KWD has three.\n\n" +
			"```go\nfunc Round(x float64) float64 { return math.Round(x*100) / 100 }\n```\n\nI would store totals in minor units. Shall I hand that out?")
	f.Run("session", "import", "design", "--name", "design")
	term := termtest.Open(f, 100, 25, "director").Await("1 design").Type("c").Await("Two causes").Type("k\rj").Await("got 12.34", "following")
	if err := picture.Save("../../docs/reader-dark.png", term.Screen(), picture.Dark); err != nil {
		t.Fatal(err)
	}
}

// TestPicturesOfTheDiff has a repository of its own, since the demo's actors have none.
func TestPicturesOfTheDiff(t *testing.T) {
	f := newFleet(t)
	f.Configure(`dashboard.theme = "dark"`)
	repo := f.Repository("shop")
	const head = "package billing\n\nimport \"math\"\n\n"
	f.Commit(repo, "round.go", head+"// Round rounds to cents.\nfunc Round(x float64) float64 {\n\treturn math.Round(x*100) / 100\n}\n")
	dir := f.Puppet("invoice api", repo, "--branch", "rounding").Worktree
	f.Commit(dir, "round.go", head+"// Round rounds to the currency's minor unit.\nfunc Round(x float64, c Currency) float64 {\n"+
		"\tscale := math.Pow10(decimals[c])\n\treturn math.Round(x*scale) / scale\n}\n")
	f.Commit(dir, "units.go", "package billing\n\nvar decimals = map[Currency]int{\"EUR\": 2, \"JPY\": 0, \"KWD\": 3}\n")
	term := termtest.Open(f, 124, 28, "director").Await("1 invoice api").Type("d").Await("math.Pow10")
	term.Mouse(termtest.Click, "math.Pow10").Type("c").Await("Comment on").Type("An unknown currency gets no decimals. Refuse it.\r").Await("» An unknown")
	if err := picture.Save("../../docs/diff-dark.png", term.Screen(), picture.Dark); err != nil {
		t.Fatal(err)
	}
}
