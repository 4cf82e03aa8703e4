package notify

import (
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
)

func TestAGistLeavesTheMachineOnlyWithTheText(t *testing.T) {
	alert := alertOf(api.Session{ID: "a", Name: "shop", Gist: "Fix the login", State: fleet.Waiting, Attention: fleet.NeedsYou})
	for quoting, want := range map[bool]string{true: "Fix the login", false: "shop"} {
		if title, body := AboutPush(CallsOf(alert), quoting); !strings.Contains(body, want) || strings.Contains(title+body, "login") != quoting {
			t.Errorf("quoting is %v, and the push has %q and %q", quoting, title, body)
		}
	}
	if got := About(alert).Title; !strings.Contains(got, "Fix the login") {
		t.Errorf("the notification's title is %q", got)
	}
}
