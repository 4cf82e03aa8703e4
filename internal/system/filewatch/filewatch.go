// Package filewatch tells of changes to any number of files through one watcher, since the system
// allows a user few of those.
package filewatch

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// Watcher is safe for concurrent use. The zero value is ready, and takes nothing from the system
// until it is used.
type Watcher struct {
	// changing is held around calls to fsnotify, which may wait until an event has been delivered.
	changing   sync.Mutex
	system     *fsnotify.Watcher
	users      map[string]int
	delivering sync.WaitGroup

	mu        sync.Mutex
	listeners map[string][]*func()
}

// Watch calls changed, which must not block, after each change to a file or in a folder, until stop
// is called. A file need not exist yet, but the folder that it will be in must.
func (w *Watcher) Watch(path string, changed func()) (stop func(), err error) {
	path = filepath.Clean(path)
	folder := path
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		folder = filepath.Dir(path)
	}
	if err := w.addFolder(folder); err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.listeners[path] = append(w.listeners[path], &changed)
	return func() {
		w.removeListener(path, &changed)
		w.removeFolder(folder)
	}, nil
}

func (w *Watcher) addFolder(folder string) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	if w.system == nil {
		system, err := fsnotify.NewWatcher()
		if err != nil {
			return err
		}
		w.system, w.users, w.listeners = system, map[string]int{}, map[string][]*func(){}
		w.delivering.Go(w.deliver)
	}
	err := w.system.Add(folder)
	if err == nil {
		w.users[folder]++
	}
	return err
}

func (w *Watcher) removeFolder(folder string) {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.users[folder]--
	if w.users[folder] == 0 {
		delete(w.users, folder)
		_ = w.system.Remove(folder)
	}
}

func (w *Watcher) removeListener(path string, listener *func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.listeners[path] = slices.DeleteFunc(w.listeners[path], func(other *func()) bool { return other == listener })
	if len(w.listeners[path]) == 0 {
		delete(w.listeners, path)
	}
}

func (w *Watcher) deliver() {
	for {
		select {
		case event, open := <-w.system.Events:
			if !open {
				return
			}
			w.tell(event.Name)
		case <-w.system.Errors:
			w.tellAll()
		}
	}
}

func (w *Watcher) tell(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, changed := range slices.Concat(w.listeners[path], w.listeners[filepath.Dir(path)]) {
		(*changed)()
	}
}

// tellAll follows an error, after which anything may have changed.
func (w *Watcher) tellAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, listeners := range w.listeners {
		for _, changed := range listeners {
			(*changed)()
		}
	}
}

// Close returns once no listener will be called again.
func (w *Watcher) Close() {
	w.changing.Lock()
	defer w.changing.Unlock()
	if w.system != nil {
		_ = w.system.Close()
		w.delivering.Wait()
	}
}
