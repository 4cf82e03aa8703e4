// Package sshtest gives a test other machines: each is a fleet behind an sshd of its own on loopback.
//
// Keys, config and known hosts are all made for the test. Nothing of this machine's ssh is read.
package sshtest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"director/internal/system/proc"
	"director/internal/testkit/sandbox"
)

// Laptop is the fleet that reaches the others.
type Laptop struct {
	*sandbox.Fleet
	dir string
}

// NewLaptop gives a fleet a key, and an ssh that reads only the test's config.
func NewLaptop(f *sandbox.Fleet) *Laptop {
	f.T.Helper()
	l := &Laptop{f, filepath.Join(f.Dir, "ssh")}
	l.Write(l.path("config"), fmt.Sprintf(`Include %[1]s/mine %[1]s/*.host
IdentityFile %[1]s/key
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile %[1]s/%%n.known
GlobalKnownHostsFile /dev/null
UpdateHostKeys no
# Whatever name a test gives, it goes nowhere else.
HostName 127.0.0.1
ProxyCommand false
`, l.dir))
	makeKey(f, l.Key())
	ssh, err := exec.LookPath("ssh")
	must(f, err)
	l.Write(filepath.Join(Tools(f), "ssh"), fmt.Sprintf("#!/bin/sh\nexec '%s' -F '%s' \"$@\"\n", ssh, l.path("config")))
	return l
}

func (l *Laptop) path(name string) string { return filepath.Join(l.dir, name) }

// ConfigureSSH puts settings before all others in the laptop's ssh config.
func (l *Laptop) ConfigureSSH(settings string) { l.Write(l.path("mine"), settings) }

// Key is the file of the laptop's private key.
func (l *Laptop) Key() string { return l.path("key") }

// Tools is the folder in which a fleet finds Director.
func Tools(f *sandbox.Fleet) string { return filepath.SplitList(f.Env.Get("PATH"))[0] }

// Box is another machine, whose name is its destination too.
type Box struct {
	*sandbox.Fleet
	*Cable
	Name string
	// AuthorizedKeys is the file with the laptop's key, and KnownHosts the laptop's with the box's.
	AuthorizedKeys, KnownHosts string
}

const serverConfig = `ListenAddress %s
HostKey %[2]s/key
AuthorizedKeysFile %[2]s/authorized_keys
Banner %[2]s/banner
PidFile none
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
PrintMotd no
PrintLastLog no
SetEnv "%[3]s"
`

// NewBox starts a machine that the laptop can log in to, and does not add it as a host.
func (l *Laptop) NewBox(name string) *Box {
	l.T.Helper()
	f := sandbox.New(l.T)
	dir := filepath.Join(f.Dir, "sshd")
	b := &Box{Fleet: f, Name: name, AuthorizedKeys: filepath.Join(dir, "authorized_keys"), KnownHosts: l.path(name + ".known")}
	f.Write(filepath.Join(dir, "banner"), "Authorised use only.\n")
	f.Write(b.AuthorizedKeys, publicKey(f, l.Key()))
	// The system's profile may replace the PATH.
	f.Write(".profile", fmt.Sprintf("export PATH='%s' BOX=%s\n", f.Env.Get("PATH"), name))
	makeKey(f, filepath.Join(dir, "key"))
	b.Cable = newCable(f, startServer(f, dir))
	l.Write(b.KnownHosts, name+" "+publicKey(f, filepath.Join(dir, "key")))
	l.Write(l.path(name+".host"), fmt.Sprintf("Host %s\nPort %d\nHostKeyAlias %[1]s\nProxyCommand none\n", name, b.port()))
	return b
}

// AddBox is NewBox and `host add`.
func (l *Laptop) AddBox(name string) *Box {
	l.T.Helper()
	b := l.NewBox(name)
	l.Run("host", "add", name, name)
	return b
}

// startServer returns the address at which sshd listens.
func startServer(f *sandbox.Fleet, dir string) (address string) {
	if os.Geteuid() == 0 {
		must(f, os.MkdirAll("/run/sshd", 0o755)) // It is otherwise made by the service.
	}
	// Another test may take the port before sshd does.
	sandbox.Eventually(f.T, func() error {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		must(f, err)
		address = free.Addr().String()
		must(f, free.Close())
		config := f.Write(filepath.Join(dir, "config"), fmt.Sprintf(serverConfig, address, dir, strings.Join(f.Env.Without("TERM"), `" "`)))
		return serve(f, config, f.Write(filepath.Join(dir, "log"), ""))
	})
	return address
}

func serve(f *sandbox.Fleet, config, log string) error {
	sshd := exec.Command("/usr/sbin/sshd", "-D", "-f", config, "-E", log)
	sshd.Env = []string{}
	must(f, sshd.Start())
	process, _ := proc.Find(sshd.Process.Pid)
	go func() { _ = sshd.Wait() }()
	f.T.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), sandbox.Timeout)
		defer cancel()
		must(f, proc.Tree{Root: process}.End(ctx, 0))
	})
	var failure error
	sandbox.Eventually(f.T, func() error {
		said, _ := os.ReadFile(log)
		failure = fmt.Errorf("sshd does not listen: %s", said)
		if strings.Contains(string(said), "Server listening") {
			failure = nil
		} else if process.Alive() {
			return failure
		}
		return nil
	})
	return failure
}

func makeKey(f *sandbox.Fleet, path string) {
	must(f, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", path).Run())
}

func publicKey(f *sandbox.Fleet, path string) string {
	key, err := os.ReadFile(path + ".pub")
	must(f, err)
	return string(key)
}

func must(f *sandbox.Fleet, err error) {
	f.T.Helper()
	if err != nil {
		f.T.Fatal(err)
	}
}
