package keeper

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"director/fleet"
)

func newTap(t *testing.T) *os.File {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil || unix.SetNonblock(ends[0], true) != nil {
		t.Fatal("no pair of sockets: ", err)
	}
	t.Cleanup(func() { _ = unix.Close(ends[1]) })
	return os.NewFile(uintptr(ends[0]), "tap")
}

func TestEachDaemonGetsEveryTapWhileSessionsComeAndGo(t *testing.T) {
	// The name of a socket must be short.
	dir, err := os.MkdirTemp("/tmp", "keeper")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	var ended chan error
	start := func(context.Context) error {
		if ended != nil {
			return errors.New("the keeper was given up on")
		}
		ended = make(chan error, 1)
		go func() { ended <- Run(dir) }()
		return nil
	}
	const daemons = 100
	random, want := rand.New(rand.NewPCG(1, 1)), []fleet.LaunchID(nil)
	for daemon := 1; daemon <= daemons; daemon++ {
		c := NewClient(dir, start)
		kept, err := c.Connect(t.Context())
		if got := slices.Sorted(maps.Keys(kept)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("daemon %d got %v, want %v: %v", daemon, got, want, err)
		}
		want = nil
		for _, launch := range slices.Sorted(maps.Keys(kept)) {
			_ = kept[launch].Tap.Close()
			if daemon == daemons || random.IntN(6) == 0 {
				c.Drop(launch)
			} else {
				want = append(want, launch)
			}
		}
		if daemon < daemons {
			launch, tap := fleet.LaunchID(fmt.Sprintf("%03d", daemon)), newTap(t)
			c.Hold(launch, tap, nil)
			_ = tap.Close()
			want = append(want, launch)
		}
		c.Close()
	}
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
