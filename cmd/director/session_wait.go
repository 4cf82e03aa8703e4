package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func waitCommand(a *app) *cobra.Command {
	var first bool
	var timeout timeoutFlag
	cmd := &cobra.Command{
		Use: "wait SESSION...", Short: "Wait until sessions have finished their turns",
		Long: `Wait until the turn that each session's last prompt began is over, or the session is blocked or has ended.
It prints those sessions, and fails only if the time runs out.`,
		Example: `  director session wait 4 5 --timeout 10m
  director session wait schema fixtures --any --json`,
		Args: takes(1, math.MaxInt), ValidArgsFunction: a.completing(sessionChoices, sessionChoices, sessionChoices),
		RunE: a.run(func(refs []string) error {
			settled, err := awaitSettled(a, refs, first, time.Duration(timeout))
			if err != nil {
				return err
			}
			var lines []string
			for _, s := range settled {
				lines = append(lines, strings.TrimSpace(nowWords(s)+" "+s.Detail))
			}
			return show(a, settled, strings.Join(lines, "\n"))
		}),
	}
	cmd.Flags().BoolVar(&first, "any", false, "return as soon as one has")
	cmd.Flags().Var(&timeout, "timeout", "give up after this long, such as 90s or 10m")
	return cmd
}

func awaitSettled(a *app, refs []string, first bool, timeout time.Duration) (settled []api.Session, err error) {
	sessions := make([]api.Session, len(refs))
	for i, ref := range refs {
		if sessions[i], err = ask(a, api.ShowSession, api.SessionRef{Session: ref}); err != nil {
			return nil, err
		}
		if sessions[i].ID == caller() {
			return nil, errors.New("a session cannot wait for its own turn to end: name another")
		}
	}
	ctx := a.ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	var busy []string
	told := map[string]bool{}
	// One that has settled stays so, even if it is given more while another is waited for.
	over := func(snapshot api.Snapshot) bool {
		known := namesIn(snapshot).sessions
		settled, busy = nil, nil
		for i, s := range sessions {
			if now, there := known[s.ID]; there && !s.Settled {
				sessions[i] = now
			} else {
				sessions[i].Settled = true
			}
			if sessions[i].Settled {
				settled = append(settled, sessions[i])
			} else {
				busy = append(busy, fmt.Sprintf("%s is still %s", label(s), sessions[i].State)+heldWords(sessions[i]))
			}
			if held := label(s) + heldWords(sessions[i]); held != label(s) && !told[held] {
				told[held] = true
				warn([]string{held})
			}
		}
		return len(busy) == 0 || first && len(settled) > 0
	}
	if over(api.Snapshot{Sessions: sessions}) {
		return settled, nil
	}
	err = watch(ctx, a, over)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("timed out after %s: %s", timeout, strings.Join(busy, ", "))
	}
	return settled, err
}

// timeoutFlag is a duration, in which a bare number is seconds.
type timeoutFlag time.Duration

func (t *timeoutFlag) Set(word string) error {
	if _, err := strconv.ParseFloat(word, 64); err == nil {
		word += "s"
	}
	d, err := time.ParseDuration(word)
	*t = timeoutFlag(d)
	if err != nil || d <= 0 {
		return errors.New("give a time above 0, such as 90s or 10m")
	}
	return nil
}

func (t *timeoutFlag) String() string { return "" }
func (t *timeoutFlag) Type() string   { return "duration" }
