package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"director/internal/home"
	"director/internal/system/build"
	"director/internal/text"
)

const (
	// loginTimeout covers the connection, the login files and the start of a daemon.
	loginTimeout = 20 * time.Second
	// A link that has been silent for quietLimit is pinged, and is dead after pingTimeout more.
	quietLimit  = 2 * time.Second
	pingTimeout = 4 * time.Second
	maxNoise    = 1 << 20
	maxStderr   = 8 << 10
)

var errDropped = errors.New("the connection dropped")

// link is one run of ssh, which carries any number of requests at once.
type link struct {
	// ctx ends with the link, and its cause says why.
	ctx context.Context
	end context.CancelCauseFunc
	// up is closed once the fields below it are set.
	up        chan struct{}
	transport *http.Transport
	version   string
}

// connect returns at once.
func (p *peer) connect() *link {
	l := &link{up: make(chan struct{})}
	l.ctx, l.end = context.WithCancelCause(p.ctx)
	p.group.Go(func(context.Context) { l.end(l.run(p.home, p.Destination)) })
	return l
}

// await returns once the link is up, or with the reason why it is not.
func (l *link) await(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-l.up:
	case <-l.ctx.Done():
	}
	return context.Cause(l.ctx)
}

func (l *link) run(h home.Home, destination string) error {
	cmd := ssh(h, "-T", destination, BridgeCommand)
	// With no terminal nothing can ask for a password, and a jump host's ssh ends with the group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	var stderr tail
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	stdin, out, err := os.Pipe()
	if err != nil {
		return err
	}
	in, stdout, err := os.Pipe()
	conn := pipes{in, out, func() { l.end(errDropped) }}
	context.AfterFunc(l.ctx, func() { _ = conn.Close() })
	cmd.Stdin, cmd.Stdout = stdin, stdout
	if err == nil {
		err = cmd.Start()
	}
	_, _ = stdin.Close(), stdout.Close()
	if err != nil {
		return fmt.Errorf("ssh cannot be run, so install OpenSSH's client: %w", err)
	}
	defer context.AfterFunc(l.ctx, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })()

	slow := time.AfterFunc(loginTimeout, func() {
		l.end(fmt.Errorf("the login does not finish: check that `ssh %s director version` works, and asks nothing", destination))
	})
	defer slow.Stop()
	l.version, err = readGreeting(in)
	if errors.Is(err, io.EOF) {
		_ = cmd.Wait()
		return diagnose(destination, cmd.ProcessState.ExitCode(), string(stderr))
	}
	if err != nil {
		l.end(err)
	} else {
		slow.Stop()
		l.transport = transportOver(conn)
		close(l.up)
	}
	_ = cmd.Wait()
	return errDropped
}

// readGreeting returns the host's version. It reads no further, as the bridge then waits to be asked.
func readGreeting(r io.Reader) (version string, err error) {
	noise := &io.LimitedReader{R: r, N: maxNoise}
	for lines := bufio.NewReader(noise); ; {
		line, err := lines.ReadString('\n')
		if noise.N == 0 {
			return "", errors.New("the login prints without end: have its files print only to a terminal")
		} else if err != nil {
			return "", err
		}
		var theirs int
		if _, err := fmt.Fscanf(strings.NewReader(line), greeting, &theirs, &version); err != nil {
			continue
		}
		version = text.Clip(text.Line(version), 40)
		if theirs != protocol {
			return "", fmt.Errorf("it has Director %s, which cannot work with %s here: install the same version on both", version, build.Version)
		}
		return version, nil
	}
}

func transportOver(conn net.Conn) *http.Transport {
	var once sync.Once
	return &http.Transport{
		Protocols: onlyHTTP2(), MaxConnsPerHost: 1, DisableCompression: true, MaxResponseHeaderBytes: 16 << 10,
		HTTP2: &http.HTTP2Config{SendPingTimeout: quietLimit, PingTimeout: pingTimeout},
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			err := errDropped
			once.Do(func() { err = nil })
			if err != nil {
				return nil, err
			}
			return conn, nil
		},
	}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(b []byte) (int, error) {
	*t = append(*t, b...)
	*t = (*t)[max(len(*t)-maxStderr, 0):]
	return len(b), nil
}
