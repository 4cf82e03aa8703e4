package terminals

import (
	"cmp"
	"fmt"
	"slices"

	"director/internal/ledger"
	"director/internal/system/filewatch"
	"director/internal/system/limits"
)

const aboutWatching ledger.Topic = "watching"

// fileWatches are the files of one launch that are being watched.
type fileWatches struct {
	watcher *filewatch.Watcher
	changed func()
	stops   map[string]func()
}

// keep watches these paths and no others. One whose folder does not exist yet is left for the next
// call. It fails only at a limit of the system.
func (w *fileWatches) keep(paths []string) (limit error) {
	for path, stop := range w.stops {
		if !slices.Contains(paths, path) {
			stop()
			delete(w.stops, path)
		}
	}
	for _, path := range paths {
		if w.stops[path] != nil {
			continue
		}
		stop, err := w.watcher.Watch(path, w.changed)
		if err != nil {
			limit = cmp.Or(limit, limits.NameForWatch(err))
			continue
		}
		if w.stops == nil {
			w.stops = map[string]func(){}
		}
		w.stops[path] = stop
	}
	return limit
}

// startWatching is for a program that is about to start.
func (o *observer) startWatching() (limit error) {
	o.looking.Lock()
	defer o.looking.Unlock()
	return o.watches.keep(o.reader.Paths())
}

// watchFiles is for a program that runs already, so a limit is only a warning.
func (o *observer) watchFiles() { warnOfWatchLimit(o.launch.Ledger, o.watches.keep(o.reader.Paths())) }

func warnOfWatchLimit(l *ledger.Ledger, limit error) {
	if limit != nil {
		l.Warn(aboutWatching, fmt.Sprintf("Some agents' states may show late, as %v.", limit))
	}
}
