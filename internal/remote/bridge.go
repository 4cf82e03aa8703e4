package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"director/internal/agent"
	"director/internal/api"
	"director/internal/api/autostart"
	"director/internal/home"
	"director/internal/system/build"
)

const (
	// absenceTimeout is how long a bridge outlasts a machine that went to sleep.
	absenceTimeout = 30 * time.Second
	maxStreams     = 1000
)

// Bridge is the far end of a link. It serves this machine's daemon on standard input and output,
// until the other end leaves.
func Bridge(h home.Home) error {
	ctx, end := context.WithCancel(context.Background())
	defer end()
	if err := errors.Join(h.Make(), os.Unsetenv(pathVariable)); err != nil {
		return err
	}
	h.UseSSHAgent(os.Getenv("SSH_AUTH_SOCK"))
	// Like any command here, this starts the daemon or replaces an older one. If that fails, each
	// request will say why.
	starting, cancel := context.WithTimeout(ctx, loginTimeout/2)
	defer cancel()
	_, _ = api.Status.Call(starting, api.NewClient(autostart.Link{Home: h}, ""), api.None{})

	routes := http.NewServeMux()
	routes.HandleFunc("POST "+string(api.RunCommand.Path), runCommand)
	routes.Handle("POST /", relay(localDaemon(h)))
	server := &http.Server{
		Handler: routes, Protocols: onlyHTTP2(), ErrorLog: log.New(io.Discard, "", 0),
		HTTP2: &http.HTTP2Config{MaxConcurrentStreams: maxStreams, SendPingTimeout: absenceTimeout, PingTimeout: absenceTimeout},
	}
	if _, err := fmt.Printf("\n"+greeting, protocol, build.Version); err != nil {
		return err
	}
	only := make(listener, 1)
	only <- pipes{os.Stdin, os.Stdout, end}
	go func() { _ = server.Serve(only) }()
	<-ctx.Done()
	return nil
}

// listener accepts the connections that are sent to it.
type listener chan net.Conn

func (l listener) Accept() (net.Conn, error) { return <-l, nil }
func (listener) Close() error                { return nil }
func (listener) Addr() net.Addr              { return &net.UnixAddr{} }

// localDaemon passes a request on as a person's who is logged in here.
type localDaemon home.Home

func (d localDaemon) RoundTrip(r *http.Request) (*http.Response, error) {
	request, err := rewrite(r, settle)
	if err != nil {
		return nil, err
	}
	return api.Deliver(autostart.Link{Home: home.Home(d), Passive: r.Header.Get(passiveHeader) != ""}, request)
}

// settle gives a request this login's environment, and finds its folder from this login's home.
func settle(fields fields) {
	if _, has := fields["env"]; has {
		fields["env"], _ = json.Marshal(agent.Env(os.Environ()).Outside())
	}
	if dir, has := fields.text("dir"); has && !filepath.IsAbs(dir) {
		if dir == "~" || strings.HasPrefix(dir, "~/") {
			dir = dir[1:]
		}
		fields["dir"], _ = json.Marshal(filepath.Join(os.Getenv("HOME"), dir))
	} else if has {
		fields["dir"], _ = json.Marshal(filepath.Clean(dir))
	}
}

func runCommand(w http.ResponseWriter, r *http.Request) {
	var command api.Command
	if err := json.NewDecoder(r.Body).Decode(&command); err != nil {
		refuse(w, err)
		return
	}
	var stdout, stderr bytes.Buffer
	// By name, since this process's own file may have been replaced.
	cmd := exec.CommandContext(r.Context(), "director", command.Args...)
	cmd.Env = append(os.Environ(), "TERM="+command.Term)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(command.Input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		refuse(w, err)
		return
	}
	_ = json.NewEncoder(w).Encode(api.Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()})
}
