//go:build ntfy

package push_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/sshtest"
	"director/internal/testkit/termtest"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

const (
	// Anybody may read both topics, and write to the first.
	openTopic   = "open-topic"
	lockedTopic = "locked-topic"
	token       = "tk_0123456789abcdefghijklmnopqrs"
	// passwordHash is one that ntfy accepts. No test logs in with a password.
	passwordHash = "$2a$10$hPiE.KdfjEPwxASqM4uY/uRkK.g6m6ovfIR7R0IAjCq8Kceah.53W"
)

// server is a real ntfy on loopback.
type server struct {
	*sandbox.Fleet
	address string
}

// newServer has an address, at which nothing listens until start.
func newServer(t *testing.T) server {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return server{sandbox.New(t), listener.Addr().String()}
}

func (s server) start() server {
	cmd := exec.Command("ntfy", "serve", "--config", s.Write("ntfy.yml", ""), "--listen-http", s.address,
		"--visitor-request-limit-exempt-hosts", "127.0.0.1", "--auth-file", filepath.Join(s.Dir, "users.db"), "--auth-default-access", "read-only",
		"--auth-users", "me:"+passwordHash+":user", "--auth-tokens", "me:"+token,
		"--auth-access", "me:"+lockedTopic+":rw", "--auth-access", "everyone:"+openTopic+":rw")
	cmd.Env, cmd.Stderr = s.Env, s.T.Output()
	if err := cmd.Start(); err != nil {
		s.T.Fatal(err)
	}
	s.T.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	s.awaitPushes(openTopic)
	return s
}

func (s server) pushTo(topic string, settings ...string) {
	s.Configure(fmt.Sprintf("[notify]\ndesktop = false\nntfy = 'http://%s/%s'\n%s", s.address, topic, strings.Join(settings, "\n")))
}

// awaitPushes waits until a topic has had exactly these, each as "title | message".
func (s server) awaitPushes(topic string, want ...string) {
	s.T.Helper()
	sandbox.Eventually(s.T, func() error {
		response, err := http.Get("http://" + s.address + "/" + topic + "/json?poll=1")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		var got []string
		for decoder := json.NewDecoder(response.Body); decoder.More(); {
			var m struct{ Title, Message string }
			if err := decoder.Decode(&m); err != nil {
				return err
			}
			got = append(got, m.Title+" | "+m.Message)
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("got %q, want %q", got, want)
		}
		return nil
	})
}

func (s server) awaitWarnings(want string) {
	s.T.Helper()
	sandbox.Eventually(s.T, func() error {
		snapshot, err := api.Fleet.Call(s.T.Context(), s.Client(), api.None{})
		if got := strings.Join(snapshot.Warnings, "\n"); err == nil && got != want {
			return fmt.Errorf("got %q, want %q", got, want)
		}
		return err
	})
}

// awaitWaiting waits until the daemon has saved that a session's push waits, or does not.
func (s server) awaitWaiting(p *sandbox.Puppet, want bool) {
	s.T.Helper()
	sandbox.Eventually(s.T, func() error {
		if saved, _ := os.ReadFile(filepath.Join(s.Home.State, "pushes.json")); strings.Contains(string(saved), string(p.ID)) != want {
			return fmt.Errorf("%s is saved", saved)
		}
		return nil
	})
}

func TestWhatStillWaitsIsPushedOnceAcrossRestarts(t *testing.T) {
	s := newServer(t).start()
	s.pushTo(openTopic, "ntfy_after = '1h'")
	asks, answered, crashes := s.Puppet("asks"), s.Puppet("answered"), s.Puppet("crashes")
	asks.Become(fleet.Blocked, "Is the password hunter2?")
	answered.Become(fleet.Blocked)
	s.Kill(crashes.PID)
	s.awaitWaiting(answered, true)
	s.awaitWaiting(crashes, true)
	answered.Become(fleet.Working)
	s.awaitWaiting(answered, false)

	s.KillDaemon()
	s.pushTo(openTopic, "ntfy_after = '1s'")
	s.Run("session", "list")
	first := "2 sessions need you | asks has a question\ncrashes crashed"
	s.awaitPushes(openTopic, first)
	s.awaitWaiting(asks, false)

	s.KillDaemon()
	answered.Become(fleet.Waiting)
	s.awaitPushes(openTopic, first, "answered needs you | answered waits for a prompt")
}

func TestAnyNameAndTextArriveWithATokenAfterFailures(t *testing.T) {
	s := newServer(t)
	s.pushTo(lockedTopic, "ntfy_after = '0'")
	const name = `=?UTF-8?B?eA==?= 日本語 👩‍💻 a+b&c;\n%41`
	s.Puppet(name).Become(fleet.Blocked, "Één of twee?")
	s.awaitWarnings("A push did not reach your phone: " + s.address + " cannot be reached (connect: connection refused).")
	s.start()
	if got := s.Try("doctor").Stdout; !strings.Contains(got, "refused it with 403 Forbidden") || strings.Contains(got, lockedTopic) {
		t.Errorf("with no token, doctor says:\n%s", got)
	}

	s.pushTo(lockedTopic, "ntfy_text = true", "ntfy_token = '"+token+"'")
	first := name + " needs you | " + name + " has a question: Één of twee?"
	s.awaitPushes(lockedTopic, first)
	s.awaitWarnings("")
	s.Try("doctor")
	s.awaitPushes(lockedTopic, first, "Director | This is a test from `director doctor`.")
}

func TestAHostsRowsArePushedWithADashboardOpen(t *testing.T) {
	s := newServer(t).start()
	laptop := sshtest.NewLaptop(s.Fleet)
	big := laptop.NewBox("big")
	s.pushTo(openTopic, "ntfy_after = '0'", "ntfy_text = true")
	laptop.Run("host", "add", "big", "big")
	db := big.Puppet("db")
	termtest.Open(laptop.Fleet, 120, 30, "director").Await("1 db")
	big.As(db.ID).Run("session", "raise", "Which\nport?")
	first := "db @big needs you | db @big asks for help: Which port?"
	s.awaitPushes(openTopic, first)
	db.Do("exit 3")
	s.awaitPushes(openTopic, first, "db @big crashed | db @big crashed: exit status 3")
}
