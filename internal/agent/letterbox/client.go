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
	"time"
)

const pollInterval = 10 * time.Millisecond

// Dial returns a connection that is good for one request. It fails if the folder cannot be written.
// A request that nobody has collected within patience is taken back, and answered 503 with the excuse.
func Dial(ctx context.Context, dir string, patience time.Duration, excuse string) (net.Conn, error) {
	name := filepath.Join(dir, rand.Text())
	draft, err := os.OpenFile(name+draftSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	near, far := net.Pipe()
	go func() {
		defer far.Close()
		if err := errors.Join(copyRequest(draft, far), draft.Close()); err != nil {
			_ = os.Remove(draft.Name())
			return
		}
		if os.Rename(draft.Name(), name+requestSuffix) == nil {
			_, _ = far.Write(await(ctx, name, time.Now().Add(patience), excuse))
		}
	}()
	return near, nil
}

func copyRequest(to io.Writer, from io.Reader) error {
	request, err := http.ReadRequest(bufio.NewReader(from))
	if err != nil {
		return err
	}
	wire, err := httputil.DumpRequest(request, true)
	if err == nil {
		_, err = to.Write(wire)
	}
	return err
}

func await(ctx context.Context, name string, collectBy time.Time, excuse string) []byte {
	for ctx.Err() == nil {
		if response, err := os.ReadFile(name + responseSuffix); err == nil {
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
