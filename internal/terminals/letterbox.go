package terminals

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"sync"

	"director/internal/agent/letterbox"
	"director/internal/system/async"
)

// servedLetterbox is the folder of a session whose sandbox refuses the socket. It lies among the
// temporary files, so it is made again whenever a cleaner has removed it.
type servedLetterbox struct {
	folder     string
	group      *async.Group
	collecting *async.Job

	mu      sync.Mutex
	watches fileWatches
}

// openLetterbox serves the session's letterbox, if it has one. It fails only at a limit of the system.
func (t *tracker) openLetterbox() (limit error) {
	box := &servedLetterbox{folder: t.observer.reader.Letterbox(), group: t.group}
	if box.folder == "" {
		return nil
	}
	handler := t.SandboxHandler(t.launch.SessionID)
	box.collecting = t.group.Job(func(context.Context) {
		warnOfWatchLimit(t.Ledger, box.renew())
		letterbox.Collect(box.folder, t.group, handler)
	})
	box.watches = fileWatches{watcher: &t.files, changed: box.collecting.Trigger}
	limit = box.renew()
	box.collecting.Trigger()
	context.AfterFunc(t.group.Context(), func() { _ = box.renew() })
	return limit
}

// renew drops the watch, which may be on a folder that is gone. While the launch is followed, it
// then makes the folder and watches that.
func (b *servedLetterbox) renew() (limit error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	_ = b.watches.keep(nil)
	if b.group.Context().Err() != nil {
		return nil
	}
	if err := letterbox.Make(b.folder); err != nil {
		slog.Warn("no letterbox", "error", err)
		return nil
	}
	limit = b.watches.keep([]string{b.folder})
	if _, err := os.Stat(b.folder); errors.Is(err, fs.ErrNotExist) {
		b.collecting.Trigger() // It went before the watch began.
	}
	return limit
}
