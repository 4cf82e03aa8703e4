package remote

import (
	"errors"
	"net"
	"net/http"
	"os"
	"time"
)

// BridgeCommand is the hidden command that ssh runs on a host.
const BridgeCommand = "_bridge"

// The bridge writes a greeting, with its protocol and its version, and then speaks HTTP/2. All that
// comes before the greeting is the login's noise.
const (
	greeting = "director-bridge %d %s\n"
	// protocol rises when one release would misread another's requests or answers.
	protocol = 1
)

// passiveHeader marks a request for which the bridge is not to start a daemon.
const passiveHeader = "Director-Passive"

func onlyHTTP2() *http.Protocols {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	return &protocols
}

// pipes is two pipes as one connection. Pings stand in for its deadlines.
type pipes struct {
	in, out *os.File
	closed  func()
}

func (p pipes) Read(b []byte) (int, error)  { return p.in.Read(b) }
func (p pipes) Write(b []byte) (int, error) { return p.out.Write(b) }

func (p pipes) Close() error {
	defer p.closed()
	return errors.Join(p.in.Close(), p.out.Close())
}

func (pipes) LocalAddr() net.Addr              { return &net.UnixAddr{} }
func (pipes) RemoteAddr() net.Addr             { return &net.UnixAddr{} }
func (pipes) SetDeadline(time.Time) error      { return nil }
func (pipes) SetReadDeadline(time.Time) error  { return nil }
func (pipes) SetWriteDeadline(time.Time) error { return nil }
