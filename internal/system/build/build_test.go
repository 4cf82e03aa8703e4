package build

import "testing"

func TestNewer(t *testing.T) {
	daemon := Parse("0.9.0 100 5000")
	for client, want := range map[string]bool{
		"0.10.0 1 5000": true, "0.9.0 200 5001": true,
		"0.8.9 200 5001": false, "0.9.0 99 5001": false, "0.9.0 200 5000": false, "": false, "nonsense": false,
	} {
		if got := Parse(client).Newer(daemon); got != want {
			t.Errorf("%q: got %v", client, got)
		}
	}
}
