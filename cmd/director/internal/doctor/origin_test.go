package doctor

import (
	"strings"
	"testing"
)

func TestOnlyAMacReachedOverSSHHasALockedKeychain(t *testing.T) {
	overSSH := []string{"SSH_CONNECTION=a 1 b 22"}
	if checkKeychain("darwin", overSSH) == nil || checkKeychain("darwin", nil) != nil || checkKeychain("linux", overSSH) != nil {
		t.Error("the wrong machine was warned")
	}
}

func TestAServiceThatWouldKillTheSessionsIsFound(t *testing.T) {
	const service = "0::/user.slice/user-1000.slice/user@1000.service/app.slice/director.service\n"
	for _, c := range []struct {
		groups, shown string
		warned        bool
	}{
		{service, "MainPID=7\nKillMode=control-group", true},
		{service, "MainPID=7\nKillMode=process", false},
		{service, "MainPID=8\nKillMode=control-group", false},
		{service, "", false},
		{"0::/user.slice/user-1000.slice/session-3.scope\n", "MainPID=7\nKillMode=control-group", false},
	} {
		found := checkService(7, c.groups, func(_ string, args ...string) string {
			if line := strings.Join(args, " "); !strings.HasPrefix(line, "--user ") || !strings.HasSuffix(line, " director.service") {
				t.Errorf("it asked for %s", line)
			}
			return c.shown
		})
		if (found != nil) != c.warned {
			t.Errorf("%+v: got %v", c, found)
		}
	}
}
