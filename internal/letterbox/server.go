package letterbox

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

const maxRequest = 1 << 20

// Serve answers the requests in a folder, in the background, until the context ends.
func Serve(ctx context.Context, dir string, handler http.Handler) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return errors.Join(err, root.Close())
	}
	if err := watcher.Add(dir); err != nil {
		return errors.Join(err, watcher.Close(), root.Close())
	}
	collect := func(name string) {
		if stem, ok := strings.CutSuffix(name, requestSuffix); ok {
			go answer(ctx, root, stem, handler)
		}
	}
	collectAll := func() {
		names, _ := fs.Glob(root.FS(), "*"+requestSuffix)
		for _, name := range names {
			collect(name)
		}
	}
	go func() {
		defer root.Close()
		defer watcher.Close()
		collectAll()
		for {
			select {
			case <-ctx.Done():
				return
			case <-watcher.Errors:
				collectAll()
			case event := <-watcher.Events:
				if event.Has(fsnotify.Create) {
					collect(filepath.Base(event.Name))
				}
			}
		}
	}()
	return nil
}

func answer(ctx context.Context, root *os.Root, stem string, handler http.Handler) {
	// Opening a pipe must not hang.
	file, err := root.OpenFile(stem+requestSuffix, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer file.Close()
	if root.Remove(stem+requestSuffix) != nil {
		return
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return
	}
	request, err := http.ReadRequest(bufio.NewReader(io.LimitReader(file, maxRequest)))
	if err != nil {
		return
	}
	reply := &recorder{header: http.Header{}, status: http.StatusOK}
	handler.ServeHTTP(reply, request.WithContext(ctx))

	draft, err := root.OpenFile(stem+draftSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil && errors.Join(reply.response().Write(draft), draft.Close()) == nil {
		_ = root.Rename(stem+draftSuffix, stem+responseSuffix)
	}
}

type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) { r.status = status }

func (r *recorder) response() *http.Response {
	return &http.Response{
		ProtoMajor: 1, ProtoMinor: 1, StatusCode: r.status, Header: r.header,
		ContentLength: int64(r.Len()), Body: io.NopCloser(r),
	}
}
