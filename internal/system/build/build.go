// Package build says which Director this is, and whether another one is older.
package build

import (
	"fmt"
	"os"
	"slices"
	"sync"
)

// Version is the release, as major.minor.patch. The linker may set it.
var Version = "0.2.0"

// Build is one executable. Within a version, builds are ordered by the time of their file.
type Build struct {
	release  [3]int
	modified int64
	size     int64
}

// Current is the running executable. The file is looked at once, as it may be replaced later.
var Current = sync.OnceValue(func() Build {
	var modified, size int64
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			modified, size = info.ModTime().Unix(), info.Size()
		}
	}
	return Parse(fmt.Sprintf("%s %d %d", Version, modified, size))
})

const format = "%d.%d.%d %d %d"

// Parse reads what String wrote. Anything else is the oldest build of all.
func Parse(s string) Build {
	var b Build
	if _, err := fmt.Sscanf(s, format, &b.release[0], &b.release[1], &b.release[2], &b.modified, &b.size); err != nil {
		return Build{}
	}
	return b
}

func (b Build) String() string {
	return fmt.Sprintf(format, b.release[0], b.release[1], b.release[2], b.modified, b.size)
}

// Newer reports whether b should replace other. A mere copy of other does not.
func (b Build) Newer(other Build) bool {
	if order := slices.Compare(b.release[:], other.release[:]); order != 0 {
		return order > 0
	}
	return b.modified > other.modified && b.size != other.size
}
