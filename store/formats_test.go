package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Each released format has a database in testdata, in which every stored field is used, and beside
// it the fleet that it held. Neither file is ever changed.
func TestEveryFormatOpensWhole(t *testing.T) {
	for format := 1; format <= len(migrations); format++ {
		name, path := fmt.Sprint("testdata/format-", format), filepath.Join(t.TempDir(), "fleet.db")
		must(t, os.WriteFile(path, read(t, name+".db"), 0o600))
		if format > 1 {
			must(t, os.CopyFS(screenFolder(path), os.DirFS(screenFolder(name+".db"))))
		}
		s, f, err := Open(path)
		must(t, err)
		opened, err := json.Marshal(f)
		must(t, err)
		var got, want any
		must(t, json.Unmarshal(opened, &got))
		must(t, json.Unmarshal(read(t, name+".json"), &want))
		contains(t, name, got, want)

		if screen, err := s.Screen("c4rsh2ed"); screen != "last \x1b[1mwords\x1b[m" || err != nil {
			t.Errorf("%s: the last screen is %q, %v", name, screen, err)
		}
		if got := f.Resolve()["k3f9x2ab"].Explanation; got != "Worker: declared; supervised by design" {
			t.Errorf("%s: got %q", name, got)
		}
		must(t, s.Close())
	}
}

// contains allows for fields that were added later.
func contains(t *testing.T, path string, got, want any) {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name := range want {
			contains(t, path+"."+name, fields[name], want[name])
		}
	case []any:
		items, _ := got.([]any)
		for i := range min(len(items), len(want)) {
			contains(t, fmt.Sprint(path, ".", i), items[i], want[i])
		}
		contains(t, path+".length", len(items), len(want))
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}
