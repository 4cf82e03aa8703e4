//go:build agents

package agenttest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

func TestSupervisorHearsOfAnswersErrorsLimitsAndStalls(t *testing.T) {
	for _, a := range All {
		t.Run(string(a.Name), func(t *testing.T) {
			t.Parallel()
			r := newRigFor(t, Account{Subscribed: true})
			boss := r.Puppet("boss")
			// hears fails unless the Supervisor has exactly one new notice.
			hears := func(kind fleet.MailKind, words string) {
				t.Helper()
				var mail []api.Mail
				sandbox.Eventually(t, func() error {
					if mail = sandbox.JSON[[]api.Mail](r.As(boss.ID), "message", "inbox"); len(mail) == 0 {
						return fmt.Errorf("no notice of %s has come", kind)
					}
					return nil
				})
				if len(mail) != 1 || mail[0].Kind != kind || !strings.Contains(mail[0].Text, words) {
					t.Fatalf("want %s with %q, got %+v", kind, words, mail)
				}
			}
			const answer = "Two things:\n\n- one\n- two"
			s := r.spawn(a, "--supervisor", "boss", "--prompt", r.stub.On("REPORT", modelstub.Say(answer)))
			hears(fleet.NoticeWaiting, answer)

			s.prompt(r.stub.On("BREAK", modelstub.Reject()))
			hears(fleet.MailKind(fleet.TroubleAPIError), "Scripted failure")
			if got := sandbox.JSON[api.Output](r.Fleet, "session", "output", s.ref()); got.Text != answer {
				t.Errorf("its last answer is %q", got.Text)
			}
			r.KillDaemon()

			limit := 7 * time.Second
			if !a.has(reset) {
				limit = time.Hour
			}
			s.prompt(r.stub.Handle("SPEND", limitFor(limit, modelstub.Say("Through."))))
			switch {
			case a == Gemini:
				hears(fleet.MailKind(blocked), "Usage limit reached")
				s.answer("Stop")
				hears(fleet.MailKind(fleet.TroubleUsageLimit), "limit")
			// It waits for the reset in silence.
			case a == Qwen:
				r.Configure("[supervision]\nstall_after = \"5s\"")
				hears(fleet.MailKind(fleet.TroubleStalled), "has only retried")
				s.Run("session", "interrupt", s.ref())
				hears(fleet.MailKind(fleet.TroubleUsageLimit), "limit")
			case !a.has(reset):
				hears(fleet.MailKind(fleet.TroubleUsageLimit), "limit")
			default:
				hears(fleet.MailKind(fleet.TroubleUsageLimit), "paused until")
				s.prompt(r.stub.On("HELD", modelstub.Say("Held.")))
				s.sent("HELD")
				s.Run("session", "wait", s.ref())
				if n := len(r.stub.Requests("SPEND")); n != 2 {
					t.Errorf("the refused turn made %d requests", n)
				}
				mail := sandbox.JSON[[]api.Mail](r.As(boss.ID), "message", "inbox")
				if slices.ContainsFunc(mail, func(m api.Mail) bool { return m.Kind != fleet.NoticeWaiting }) {
					t.Errorf("after the reset came %+v", mail)
				}
			}

			r.Configure("[supervision]\nstall_after = \"3s\"")
			gate := modelstub.NewGate()
			s.prompt(r.stub.On("HANG", modelstub.Say("At last.").After(gate)))
			hears(fleet.MailKind(fleet.TroubleStalled), "no progress for 3s")
			gate.Open()
			hears(fleet.NoticeWaiting, "At last.")
		})
	}
}

// limitFor is a limit that lasts so long from the first request, however late that comes.
func limitFor(d time.Duration, then modelstub.Reply) func(modelstub.Request) modelstub.Reply {
	reply := sync.OnceValue(func() modelstub.Reply { return then.LimitedUntil(time.Now().Add(d)) })
	return func(modelstub.Request) modelstub.Reply { return reply() }
}
