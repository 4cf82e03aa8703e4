package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"director/internal/agent"
	"director/internal/agent/letterbox"
	"director/internal/home"
	"director/internal/system/sock"
)

// collectTimeout is how long a request lies in the letterbox before the daemon is taken to be away.
const collectTimeout = 10 * time.Second

// sandboxed reports whether this command runs in a sandbox that has a letterbox for a socket.
func sandboxed() bool {
	h, err := home.Find()
	if err != nil || os.Getenv(agent.LetterboxVariable) == "" {
		return false
	}
	conn, err := sock.Dial(h.Socket())
	if err == nil {
		_ = conn.Close()
	}
	return errors.Is(err, os.ErrPermission)
}

// letterboxLink is an api.Link through a folder.
type letterboxLink string

func (l letterboxLink) Dial(ctx context.Context) (net.Conn, error) {
	const away = `{"error": "the daemon is not running, and cannot be started from your sandbox: run the command again with escalated permissions"}`
	conn, err := letterbox.Dial(ctx, string(l), collectTimeout, away)
	if err != nil {
		return nil, fmt.Errorf("your sandbox lets nothing reach Director (%w): run the command again with escalated permissions, which the user approves", err)
	}
	return conn, nil
}

func (letterboxLink) Upgrade(context.Context) error { return nil }
