package letterbox

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const pollInterval = 10 * time.Millisecond

// Dial returns a connection that is good for one request. It fails if the folder cannot be written.
// A request that nobody has collected within the timeout is taken back, and answered 503 with the excuse.
func Dial(ctx context.Context, dir string, timeout time.Duration, excuse string) (net.Conn, error) {
	name := filepath.Join(dir, rand.Text())
	file, err := os.OpenFile(name+draftSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	near, far := net.Pipe()
	go func() {
		defer far.Close()
		defer file.Close()
		if copyRequest(file, far) != nil {
			_ = os.Remove(file.Name())
		} else if os.Rename(file.Name(), name+requestSuffix) == nil {
			_, _ = far.Write(await(ctx, name, file, time.Now().Add(timeout), excuse))
		}
	}()
	return near, nil
}

func copyRequest(to io.Writer, client io.ReadWriter) error {
	request, err := http.ReadRequest(bufio.NewReader(client))
	if err != nil {
		return err
	}
	// The body can be sent at once, since a request that is not collected is taken back.
	if request.Header.Get("Expect") != "" {
		_, _ = io.WriteString(client, "HTTP/1.1 100 Continue\r\n\r\n")
	}
	wire, err := httputil.DumpRequest(request, true)
	if err == nil {
		_, err = to.Write(wire)
	}
	return err
}

// await returns nothing if the server has died with the request.
func await(ctx context.Context, name string, request *os.File, collectBy time.Time, excuse string) []byte {
	for ctx.Err() == nil {
		_, err := os.Lstat(name + requestSuffix)
		finished := errors.Is(err, os.ErrNotExist) && syscall.Flock(int(request.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
		if response, err := os.ReadFile(name + responseSuffix); err == nil || finished {
			_ = os.Remove(name + responseSuffix)
			return response
		}
		if time.Now().After(collectBy) && os.Remove(name+requestSuffix) == nil {
			return []byte("HTTP/1.0 503 Service Unavailable\r\n\r\n" + excuse)
		}
		time.Sleep(pollInterval)
	}
	_ = os.Remove(name + requestSuffix)
	return nil
}
