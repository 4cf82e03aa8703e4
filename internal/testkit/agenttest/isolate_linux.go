//go:build agents

package agenttest

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// cacheVariable tells the tests where the agents are, and that they are inside the namespace.
const cacheVariable = "DIRECTOR_TEST_AGENTS"

// isolate installs the agents, and calls run in a copy of this process that can reach nothing but
// its own loopback. It is for TestMain, and exits on a failure.
func isolate(run func()) {
	var err error
	if os.Getenv(cacheVariable) == "" {
		err = reexecute()
	} else if err = raiseLoopback(); err == nil {
		run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "agenttest:", err)
		os.Exit(1)
	}
}

func reexecute() error {
	cache, err := installAll()
	if err != nil {
		return err
	}
	inner := exec.Command("/proc/self/exe", os.Args[1:]...)
	inner.Env = append(os.Environ(), cacheVariable+"="+cache)
	inner.Stdout, inner.Stderr = os.Stdout, os.Stderr
	inner.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return inner.Run()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}
