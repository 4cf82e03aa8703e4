package tomlfile

import (
	"strings"
	"testing"
)

func TestAnUnknownKeyGetsASuggestion(t *testing.T) {
	type price struct {
		Input int `toml:"input"`
	}
	var settings struct {
		Agent  string           `toml:"agent"`
		Prices map[string]price `toml:"prices"`
		Limits struct {
			Sessions int `toml:"sessions"`
		} `toml:"limits"`
	}
	for file, want := range map[string]string{
		"agnet = 'a'":              `"agnet" (did you mean "agent"?)`,
		"[limits]\nsesions = 1":    `"limits.sesions" (did you mean "sessions"?)`,
		"[limit]\nsessions = 1":    `"limit" (did you mean "limits"?)`,
		"sessions = 1":             `"sessions" (did you mean "limits.sessions"?)`,
		"[limits]\nagent = 'a'":    `"limits.agent" (it belongs above the first table)`,
		"[prices.mini]\ninptu = 1": `"prices.mini.inptu" (did you mean "input"?)`,
		"colour = 1":               `unknown key "colour"`,
	} {
		if err := Decode("file", []byte(file), &settings); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}
