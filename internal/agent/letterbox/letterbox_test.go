package letterbox

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"director/internal/system/async"
)

var echo = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(http.StatusAccepted)
	_, _ = io.Copy(w, r.Body)
})

func serve(t *testing.T, dir string) {
	if err := Make(dir); err != nil {
		t.Fatal(err)
	}
	group := async.NewGroup(t.Context())
	t.Cleanup(group.Stop)
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(time.Millisecond) {
			Collect(dir, group, echo)
		}
	}()
}

func TestLinkIsNoBox(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(t.TempDir(), link); err != nil {
		t.Fatal(err)
	}
	if err := Make(link); err == nil {
		t.Error("opened a link")
	}
}

func post(t *testing.T, dir, body string, timeout time.Duration) (string, error) {
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			return Dial(t.Context(), dir, timeout, "away")
		},
	}}
	response, err := client.Post("http://box/echo", "text/plain", strings.NewReader(body))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(got)), err
}

func TestEachClientGetsItsOwnAnswer(t *testing.T) {
	dir := t.TempDir()
	serve(t, dir)
	var clients sync.WaitGroup
	for i := range 20 {
		clients.Go(func() {
			body := strings.Repeat(fmt.Sprintln(i), 1+i*1000)
			if got, err := post(t, dir, body, time.Minute); got != "202 "+body {
				t.Errorf("client %d got %d bytes, %v", i, len(got), err)
			}
		})
	}
	clients.Wait()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestUncollectedRequestIsTakenBack(t *testing.T) {
	dir := t.TempDir()
	if got, err := post(t, dir, "hello", 0); got != "503 away" {
		t.Errorf("got %q, %v", got, err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestStrayFilesHarmNothing(t *testing.T) {
	dir, precious := t.TempDir(), filepath.Join(t.TempDir(), "precious")
	for _, err := range []error{
		os.WriteFile(precious, []byte("kept"), 0o600),
		os.Symlink(precious, filepath.Join(dir, "linked"+draftSuffix)),
		os.WriteFile(filepath.Join(dir, "linked"+requestSuffix), []byte("GET / HTTP/1.0\r\n\r\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "junk"+requestSuffix), []byte("\x00"), 0o600),
		syscall.Mkfifo(filepath.Join(dir, "pipe"+requestSuffix), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	serve(t, dir)
	if got, err := post(t, dir, "hello", time.Minute); got != "202 hello" {
		t.Errorf("got %q, %v", got, err)
	}
	if got, _ := os.ReadFile(precious); string(got) != "kept" {
		t.Errorf("a file outside now holds %q", got)
	}
}

func TestAClientDoesNotWaitForAServerThatDiedWithItsRequest(t *testing.T) {
	dir := t.TempDir()
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(time.Millisecond) {
			requests, _ := filepath.Glob(filepath.Join(dir, "*"+requestSuffix))
			for _, request := range requests {
				_ = os.Remove(request)
			}
		}
	}()
	if got, err := post(t, dir, "hello", time.Hour); err == nil {
		t.Errorf("got %q", got)
	}
}
