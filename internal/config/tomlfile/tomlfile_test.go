package tomlfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type sample struct {
	Script string `toml:"script"`
	Limits *struct {
		Count uint16 `toml:"count"`
		On    bool   `toml:"on"`
	} `toml:"limits"`
	Keys  map[string][]string `toml:"keys"`
	Rules []struct {
		Rank int `toml:"rank"`
	} `toml:"rule"`
}

func load(t *testing.T, content string) (s sample, err error) {
	path := filepath.Join(t.TempDir(), "a.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	data, err := Read(path)
	if err == nil {
		err = Decode("a.toml", data, &s)
	}
	return s, err
}

func TestAMistakeIsWordedForThePerson(t *testing.T) {
	for content, want := range map[string]string{
		"[limits]\ncount = 'many'":    "line 2: limits.count must be a whole number from 0 to 65535",
		"limits.count = -1":           "line 1: limits.count must be a whole number from 0 to 65535",
		"limits.count = 70000":        "limits.count must be a whole number from 0 to 65535",
		"limits = {on = 'yes'}":       "limits must be a table, with the right kind of value",
		"limits.on = 'yes'":           "limits.on must be true or false",
		"limits = 3":                  "limits must be a table",
		"[[limits]]":                  "limits must be a table",
		"script = 1.5":                "script must be text in quotes",
		"[script]":                    "script must be text in quotes",
		"script.a = 1":                "script must be text in quotes",
		"[keys]\nnew = 'n'":           "keys.new must be a list in square brackets, each item text in quotes",
		"keys.new = [1]":              "keys.new must be a list in square brackets, each item text in quotes",
		"[[rule]]\nrank = 1979-05-27": "rule.rank must be a whole number",

		"#" + strings.Repeat("x", maxBytes):               "the limit is 64 KiB",
		strings.Repeat("[[a]]\n", maxKeys+1):              "too many keys: the limit is 1000",
		"a = [" + strings.Repeat("{b=1},", maxKeys) + "]": "too many keys",
		strings.Repeat("a.", 9000) + "a = 1":              "unknown key",
		"script = " + strings.Repeat("[", 30000):          "line 1",
		"script = " + strings.Repeat("{a=", 20000):        "line 1",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 400 {
			t.Errorf("%.30q: got %.500v, want %q", content, err, want)
		}
	}
}

func TestAFileSavedOnWindowsReadsTheSame(t *testing.T) {
	const saved = "script = '''\r\nécho\r\nmake\r\n'''\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved)
	for _, content := range []string{saved, "\uFEFF" + saved, wide} {
		if got, err := load(t, content); err != nil || got.Script != "écho\nmake\n" {
			t.Errorf("%q: got %q, %v", content, got.Script, err)
		}
	}
}

func TestOnlyAFileIsRead(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(syscall.Mkfifo(at("pipe"), 0o600), os.Mkdir(at("folder"), 0o700),
		os.Symlink("/dev/zero", at("device")), os.Symlink("loop", at("loop")), os.Symlink(os.DevNull, at("null"))); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"pipe": "a pipe", "folder": "a folder", "device": "a device", "loop": "symbolic links"} {
		if _, err := fs.ReadFile(Dir(dir), name); err == nil || !strings.Contains(err.Error(), at(name)+": ") || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if data, err := Read(at("null")); len(data) > 0 || err != nil {
		t.Errorf("a link to nothing gave %q, %v", data, err)
	}
	if names, _ := fs.Glob(Dir(at("pipe")), "*"); names != nil {
		t.Errorf("a pipe holds %q", names)
	}
}
