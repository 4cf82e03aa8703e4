package daemon

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// folders tells of changes in any number of folders through one watcher, since a user has few.
type folders struct {
	mu        sync.Mutex
	watcher   *fsnotify.Watcher
	listeners map[string][]*func()
}

// watch calls changed, which must not block, until the context ends. It reports false if the folder
// cannot be watched yet.
func (f *folders) watch(ctx context.Context, folder string, changed func()) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watcher == nil {
		watcher, err := fsnotify.NewWatcher()
		if err != nil {
			slog.Debug("cannot watch folders", "error", err)
			return false
		}
		f.watcher, f.listeners = watcher, map[string][]*func(){}
		go f.dispatch()
	}
	if folder = filepath.Clean(folder); f.watcher.Add(folder) != nil {
		return false
	}
	f.listeners[folder] = append(f.listeners[folder], &changed)
	context.AfterFunc(ctx, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.listeners[folder] = slices.DeleteFunc(f.listeners[folder], func(l *func()) bool { return l == &changed })
		if len(f.listeners[folder]) == 0 {
			delete(f.listeners, folder)
			_ = f.watcher.Remove(folder)
		}
	})
	return true
}

func (f *folders) dispatch() {
	for {
		// After an error, any folder may have changed.
		only := ""
		select {
		case event := <-f.watcher.Events:
			only = filepath.Dir(event.Name)
		case <-f.watcher.Errors:
		}
		// Apart, since the watcher may not take a new folder while it waits to deliver an event.
		go f.tell(only)
	}
}

func (f *folders) tell(only string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for folder, listeners := range f.listeners {
		if only == "" || only == folder {
			for _, changed := range listeners {
				(*changed)()
			}
		}
	}
}
