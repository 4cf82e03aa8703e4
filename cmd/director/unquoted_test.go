package main

import (
	"testing"

	"github.com/kballard/go-shellquote"
)

func TestUnquotedTextIsShownWithQuotes(t *testing.T) {
	for _, c := range []struct{ caller, typed, complaint, want string }{
		{typed: `session prompt 4 now add tests`, want: `session prompt 4 "now add tests"`},
		{typed: `--host big session prompt 4 now add tests -j`, want: `--host big session prompt 4 "now add tests" -j`},
		{typed: `session prompt 4 print '$HOME' now`, want: `session prompt 4 'print $HOME now'`},
		{typed: `session answer 4 always in euros --dialog 5f`, want: `session answer 4 "always in euros" --dialog 5f`},
		{typed: `session rename docs invoice api`, want: `session rename docs "invoice api"`},
		{typed: `search minor units`, want: `search "minor units"`},
		{typed: `mission create Billing rewrite`, want: `mission create "Billing rewrite"`},
		{typed: `mission create billing --why it rounds wrongly`, want: `mission create billing --why "it rounds wrongly"`},
		{typed: `mission create --why it rounds wrongly billing`, want: `mission create --why "it rounds wrongly" billing`},
		{typed: `mission task add billing store the totals --assign 2`, want: `mission task add billing "store the totals" --assign 2`},
		{typed: `session spawn --prompt mend the test --worktree`, want: `session spawn --prompt "mend the test" --worktree`},
		{typed: `session spawn --prompt=mend the test`, want: `session spawn "--prompt=mend the test"`},
		{typed: `session spawn mend the test`, want: `session spawn --prompt "mend the test"`},
		{typed: `session spawn . mend the test`, want: `session spawn . --prompt "mend the test"`},
		{typed: `workflow run mission mend the test`, want: `workflow run mission --prompt "mend the test"`},
		{caller: "a", typed: `workflow reject it rounds twice`, want: `workflow reject "it rounds twice"`},
		{caller: "a", typed: `workflow reject 4 it rounds twice`, want: `workflow reject 4 "it rounds twice"`},
		{typed: `session spawn --prompt mend it`, complaint: `there is no folder "/src/it"`, want: `session spawn --prompt "mend it"`},
		{typed: `session spawn "mend it"`, complaint: `there is no folder "/src/mend it"`, want: `session spawn --prompt "mend it"`},
		{typed: `session land 4 --commit round once`, complaint: `no session matches "once"`, want: `session land 4 --commit "round once"`},

		{typed: `session spawn --prompt mend src`, complaint: `claude is not on your PATH`},
		{typed: `session spawn --prompt mend /gone`, complaint: `there is no folder "/gone"`},
		{typed: `session spawn --name docs gone`, complaint: `there is no folder "/src/gone"`},
		{typed: `session spawn sh script`},
		{typed: `session spawn . ..`},
		{typed: `session show 4 5`},
		{typed: `session prompt 4`},
		{typed: `session rename 4 api`},
		{typed: `session spawn --prompt`},
		{typed: `host add a b c`},
		{typed: `session nonsense and more`},
	} {
		t.Setenv("DIRECTOR_SESSION_ID", c.caller)
		t.Setenv("CC_SESSION_ID", "")
		args, _ := shellquote.Split(c.typed)
		cmd, flags, _ := rootCommand(&app{}, "director").Find(args)
		_ = cmd.ParseFlags(flags) // One case is a flag with no value.
		if c.want != "" {
			c.want = "director " + c.want
		}
		if got := withQuotes(cmd, args, c.complaint); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.typed, got, c.want)
		}
	}
}
