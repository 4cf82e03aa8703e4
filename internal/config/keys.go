package config

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"director/internal/config/tomlfile"
)

// Keys rebinds the dashboard's actions: each name has its list of keys.
type Keys map[string][]string

// ComeBack is the action that leaves an open session. tmux carries it out, and not the dashboard.
const ComeBack = "come_back"

// backKey is a key that no session needs for typing text.
var backKey = regexp.MustCompile(`^(f([1-9]|1[0-2])|alt\+[a-z0-9]|ctrl\+[a-gk-ln-z\\\]^_])$`)

// Back is the keys of ComeBack.
func (k Keys) Back() []string {
	if keys, set := k[ComeBack]; set {
		return keys
	}
	return []string{"ctrl+]", "f12"}
}

func (k Keys) checkBack() error {
	if len(k.Back()) == 0 {
		return errors.New("it needs a key, or no session could be left")
	}
	for _, key := range k.Back() {
		if !backKey.MatchString(key) {
			return fmt.Errorf("%q cannot leave a session: use a key such as ctrl+g, alt+q or f9", key)
		}
	}
	return nil
}

// PlaceOf names the file, with the line that sets an action's keys.
func PlaceOf(action, file string) string {
	settings, _ := tomlfile.Read(file)
	setting := regexp.MustCompile(`(?m)^[^#\n]*?\b` + regexp.QuoteMeta(action) + `["']?\s*=\s*\[`)
	if found := setting.FindIndex(settings); found != nil {
		file = fmt.Sprintf("%s, line %d", file, 1+bytes.Count(settings[:found[0]], []byte("\n")))
	}
	return file + ": keys." + action
}
