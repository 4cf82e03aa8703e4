package agent

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"director/internal/agent/desk"
	"director/internal/system/smallfile"
)

// logFile is an agent's log, with the notes that were last read from it.
type logFile struct {
	path string
	// version tells whether the file has changed since it gave notes.
	version string
	notes   desk.Notes
}

// read parses the file only if it has changed.
func (l *logFile) read(parse func(path string) desk.Notes) desk.Notes {
	info, err := os.Stat(l.path)
	if err != nil {
		return desk.Notes{}
	}
	if version := fmt.Sprint(l.path, info.Size(), info.ModTime().UnixNano()); version != l.version {
		l.version, l.notes = version, parse(l.path)
	}
	return l.notes
}

// readSettings reads a file of an agent's own. A repository may hold one, and make it a link to a device.
func readSettings(path string) ([]byte, error) { return smallfile.Read(path, 1<<20) }

func readJSON[T any](path string, into *T) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, into) == nil
}

func toJSON[T any](value T) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(b.String())
}

// lastWritten is zero for a file that does not exist.
func lastWritten(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// glob matches a pattern within a folder, whose own name may hold any character.
func glob(folder, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(folder), pattern)
	for i, path := range paths {
		paths[i] = filepath.Join(folder, path)
	}
	return paths
}
