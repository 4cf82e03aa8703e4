package letterbox

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"syscall"

	"director/internal/system/async"
)

const maxRequest = 1 << 20

// Make makes the folder if it must, and refuses one that is not this user's own.
func Make(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := open(dir)
	if err != nil {
		return err
	}
	return root.Close()
}

// open is for one request at a time. Linux tells a watcher nothing of a folder's removal while it is open.
func open(dir string) (*os.Root, error) {
	// The final slash refuses a pipe, which would not open until it had a writer.
	root, err := os.OpenRoot(dir + "/")
	if err != nil {
		return nil, err
	}
	named, _ := os.Lstat(dir)
	opened, _ := root.Stat(".")
	if !os.SameFile(named, opened) || int(opened.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return nil, errors.Join(fmt.Errorf("%s is a link, or another user's", dir), root.Close())
	}
	return root, nil
}

// Collect answers the requests that lie in the folder, each in a goroutine of the group. Call it
// after each change.
func Collect(dir string, group *async.Group, handler http.Handler) {
	names, _ := fs.Glob(os.DirFS(dir), "*"+requestSuffix)
	for _, name := range names {
		group.Go(func(ctx context.Context) {
			if root, err := open(dir); err == nil {
				defer root.Close()
				answer(ctx, root, strings.TrimSuffix(name, requestSuffix), handler)
			}
		})
	}
}

func answer(ctx context.Context, root *os.Root, stem string, handler http.Handler) {
	// Opening a pipe must not hang.
	file, err := root.OpenFile(stem+requestSuffix, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer file.Close()
	if syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil || root.Remove(stem+requestSuffix) != nil {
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
	if err == nil && errors.Join(reply.send(draft), draft.Close()) == nil {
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

func (r *recorder) send(to io.Writer) error {
	response := http.Response{
		ProtoMajor: 1, ProtoMinor: 1, StatusCode: r.status, Header: r.header,
		ContentLength: int64(r.Len()), Body: io.NopCloser(r),
	}
	return response.Write(to)
}
