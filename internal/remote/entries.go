package remote

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"director/fleet"
	"director/internal/config/tomlfile"
	"director/internal/home"
	"director/internal/system/smallfile"
)

// entry is one host of hosts.toml.
type entry struct {
	Name        string `toml:"name"`
	Destination string `toml:"destination"`
}

type hostsFile struct {
	Hosts []entry `toml:"host"`
}

const maxName = 32

// spelled reports whether s is letters, digits and the given marks, and has any.
func spelled(s, marks string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(marks, r)
	})
}

func (e entry) check() error {
	if !spelled(e.Name, "._-") || e.Name[0] == '-' || utf8.RuneCountInString(e.Name) > maxName {
		return fmt.Errorf("%.40q cannot name a host: use up to %d letters, digits, dots, underscores and dashes, with no dash first", e.Name, maxName)
	}
	// ssh puts a destination's parts into command lines of its own, for jump hosts and proxies.
	parts := strings.FieldsFunc(e.Destination, func(r rune) bool { return strings.ContainsRune("@/[", r) })
	if !spelled(e.Destination, "._-@:/%+[]") || slices.ContainsFunc(parts, func(part string) bool { return part[0] == '-' }) {
		return fmt.Errorf("%.80q is no destination: give HOST, USER@HOST or ssh://USER@HOST:PORT, and put options in ssh's own config", e.Destination)
	}
	return nil
}

func indexOf(entries []entry, name string) int {
	return slices.IndexFunc(entries, func(e entry) bool { return strings.EqualFold(e.Name, name) })
}

func unknownHost(entries []entry, name string) error {
	var names []string
	for _, e := range entries {
		names = append(names, e.Name)
	}
	return fmt.Errorf("there is no host %.40q%s: see `director host list`, or add it with `director host add`", name, fleet.DidYouMean(name, names))
}

// Name returns a host's name in the letter case that it was added in. No name is this machine's.
func Name(h home.Home, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	e, err := findEntry(h, name)
	return e.Name, err
}

func findEntry(h home.Home, name string) (entry, error) {
	entries, err := readEntries(h)
	if i := indexOf(entries, name); i >= 0 {
		return entries[i], nil
	}
	return entry{}, cmp.Or(err, unknownHost(entries, name))
}

func entriesPath(h home.Home) string { return filepath.Join(h.State, "hosts.toml") }

func readEntries(h home.Home) ([]entry, error) {
	path := entriesPath(h)
	data, err := tomlfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the hosts: %w", err)
	}
	var file hostsFile
	if err := tomlfile.Decode(path, data, &file); err != nil {
		return nil, err
	}
	for i, e := range file.Hosts {
		if err := e.check(); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		} else if indexOf(file.Hosts, e.Name) != i {
			return nil, fmt.Errorf("%s has two hosts named %s: rename one", path, e.Name)
		}
	}
	return file.Hosts, nil
}

func writeEntries(h home.Home, entries []entry) error {
	path := entriesPath(h)
	data, err := toml.Marshal(hostsFile{entries})
	if err == nil {
		err = smallfile.Replace(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot save the hosts: %w", err)
	}
	return nil
}
