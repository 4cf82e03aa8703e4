//go:build soak && linux

package soak

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"

	"director/fleet"
	"director/internal/api"
	"director/internal/system/proc"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

var program = []string{"--agent", standin.Name}

const maxWorkers = 6

// bounds is how often something may have happened: a command that was cut short may have taken effect.
type bounds struct{ least, most int }

type worker struct {
	api.Session
	process proc.Process
	era     int64
	// roles is what it may be declared.
	roles []fleet.Role
	// noticeMayBeRead is set if tmux was killed just as the inbox was emptied.
	noticeMayBeRead bool
}

// crew is one user of the fleet, with a Supervisor and Workers that no other touches.
type crew struct {
	*soak
	random  *rand.Rand
	boss    api.Session
	workers []*worker
	viewer  *sandbox.Console
	made    int
	// mail is what the Supervisor should have unread, by "sender kind text".
	mail map[string]bounds
}

func newCrew(s *soak, number int) *crew {
	boss := s.Spawn(append([]string{"--name", fmt.Sprint("boss", number)}, program...)...)
	return &crew{soak: s, random: rand.New(rand.NewPCG(*seed, uint64(number))), boss: boss, mail: map[string]bounds{}}
}

func (c *crew) change(as *sandbox.Fleet, args ...string) (acknowledged bool) {
	result := as.Try(args...)
	if result.Status == 0 {
		c.acknowledged.Add(1)
	} else {
		c.cutShort.Add(1)
	}
	return result.Status == 0
}

// insist repeats a command that does no harm twice, until it works.
func insist[T any](f *sandbox.Fleet, args ...string) (answer T) {
	sandbox.Eventually(f.T, func() error {
		result := f.Try(append([]string{"--json"}, args...)...)
		if result.Status != 0 {
			return fmt.Errorf("director %q: %s", args, result.Stderr)
		}
		return json.Unmarshal([]byte(result.Stdout), &answer)
	})
	return answer
}

func (c *crew) named(name string) []api.Session {
	return slices.DeleteFunc(insist[[]api.Session](c.Fleet, "session", "list"), func(s api.Session) bool { return s.Name != name })
}

func (c *crew) act() {
	if len(c.workers) == 0 {
		c.spawn()
		return
	}
	for _, w := range c.workers {
		w.print(standin.Tick(c.random.IntN(100)))
	}
	switch w, roll := c.workers[c.random.IntN(len(c.workers))], c.random.IntN(14); {
	case roll < 3 && len(c.workers) < maxWorkers:
		c.spawn()
	case roll < 5:
		c.declare(w)
	case roll < 7:
		c.send()
	case roll < 9:
		c.finishTurn(w)
	case roll < 11:
		c.end(w)
	case roll < 13:
		c.view(w)
	default:
		c.checkMail()
	}
}

// view has a viewer come to a worker, and the crew's last one go. So some are there when their worker ends.
func (c *crew) view(w *worker) {
	if c.viewer != nil {
		c.viewer.Close()
	}
	c.viewer = c.ConsoleFor(c.Command("session", "attach", string(w.ID)), 120, 37)
}

func (w *worker) print(output string) {
	if tty, err := sandbox.OpenTerminal(w.PID); err == nil {
		if w.process.Alive() {
			_, _ = tty.WriteString(output)
		}
		_ = tty.Close()
	}
}

func (c *crew) reviveBoss() {
	sandbox.Eventually(c.T, func() error {
		if insist[api.Session](c.Fleet, "session", "show", c.boss.Name).State.Ended() {
			return fmt.Errorf("%s was not restarted: %s", c.boss.Name, c.Try("session", "restart", c.boss.Name).Stderr)
		}
		return nil
	})
}

func (c *crew) spawn() {
	c.reviveBoss()
	c.made++
	name, era := fmt.Sprint(c.boss.Name, "-", c.made), c.era.Load()
	acknowledged := c.change(c.As(c.boss.ID), append([]string{"session", "spawn", "--name", name}, program...)...)
	found := c.named(name)
	switch {
	case len(found) > 1 || acknowledged && len(found) == 0:
		c.T.Errorf("%s was spawned once, and is listed %d times", name, len(found))
	case len(found) == 1:
		w := &worker{Session: found[0], era: era, roles: []fleet.Role{""}}
		w.process, _ = proc.Find(w.PID)
		c.workers = append(c.workers, w)
		if !acknowledged {
			w.era = -1 // Its program may never have been started.
			c.end(w)
		}
	}
}

func (c *crew) declare(w *worker) {
	role := []fleet.Role{fleet.Architect, fleet.Manager, fleet.Worker, fleet.Standalone}[c.random.IntN(4)]
	if acknowledged := c.change(c.Fleet, "session", "role", string(w.ID), string(role)); acknowledged {
		w.roles = nil
	}
	w.roles = append(w.roles, role)
	c.check(w)
}

func (c *crew) expect(key string, sure bool) {
	b := c.mail[key]
	if b.most++; sure {
		b.least++
	}
	c.mail[key] = b
}

func (c *crew) send() {
	c.made++
	acknowledged := c.change(c.Fleet, "message", "send", c.boss.Name, fmt.Sprint("m", c.made))
	c.expect(fmt.Sprint(" message m", c.made), acknowledged)
}

// excused reports whether any tmux server has been killed in the worker's time.
func (c *crew) excused(w *worker) bool { return c.era.Load() != w.era || w.era%2 != 0 }

func (c *crew) check(w *worker) api.Session {
	now := insist[api.Session](c.Fleet, "session", "show", string(w.ID))
	if !slices.Contains(w.roles, now.DeclaredRole) || now.Supervisor != c.boss.ID {
		c.T.Errorf("got %+v, want one of the roles %q under %s", now, w.roles, c.boss.ID)
	}
	// A worker that had ended when it was first listed names no server.
	if _, killed := c.killedServers.Load(w.TmuxPID); now.State.Ended() && !killed && w.era != -1 && w.TmuxPID != 0 {
		c.T.Errorf("%s died, though its tmux server was not killed: %+v", w.Name, now)
	}
	return now
}

// finishTurn has the worker report, whether or not a daemon is there to hear it.
func (c *crew) finishTurn(w *worker) {
	c.made++
	answer := fmt.Sprint("t", c.made, "x")
	await := func(state fleet.State) {
		sandbox.Eventually(c.T, func() error {
			if now := c.check(w); now.State != state && !now.State.Ended() {
				return fmt.Errorf("%s is not %s: %+v", w.Name, state, now)
			}
			return nil
		})
	}
	await(fleet.Working)
	if c.excused(w) {
		return
	}
	w.print(standin.EndTurn(answer))
	await(fleet.Waiting)
	c.acknowledged.Add(1)
	c.expect(w.Name+" waiting "+answer, !c.excused(w))
	w.print(standin.BeginTurn())
}

func (c *crew) end(w *worker) {
	c.check(w)
	if !c.excused(w) && c.random.IntN(2) == 0 {
		w.process.Signal(syscall.SIGKILL)
	}
	insist[api.Session](c.Fleet, "session", "stop", string(w.ID))
	c.expect(w.Name+" ended", !w.noticeMayBeRead)
	sandbox.Eventually(c.T, func() error {
		if acknowledged := c.change(c.Fleet, "session", "remove", string(w.ID)); len(c.named(w.Name)) > 0 {
			if acknowledged {
				c.T.Errorf("%s was removed, and is back", w.Name)
			}
			return fmt.Errorf("%s cannot be removed", w.Name)
		}
		return nil
	})
	c.workers = slices.DeleteFunc(c.workers, func(other *worker) bool { return other == w })
}

// checkMail first ends the workers that tmux took, so that no notice is still on its way.
func (c *crew) checkMail() {
	era := c.era.Load()
	for _, w := range slices.Clone(c.workers) {
		if c.excused(w) {
			c.end(w)
		}
	}
	unread := insist[[]api.Mail](c.Fleet, "message", "inbox", c.boss.Name)
	if c.era.Load() != era || era%2 != 0 {
		return
	}
	got := map[string]int{}
	for _, m := range unread {
		if m.Kind == fleet.NoticeExited || m.Kind == fleet.NoticeCrashed {
			got[m.FromName+" ended"]++
		} else {
			got[fmt.Sprint(m.FromName, " ", m.Kind, " ", strings.TrimSpace(m.Text))]++
		}
	}
	for key := range got {
		if _, expected := c.mail[key]; !expected {
			c.T.Errorf("%s has %q, which never happened", c.boss.Name, key)
		}
	}
	for key, want := range c.mail {
		if got[key] < want.least || got[key] > want.most {
			c.T.Errorf("%s has %q %d times, want %+v", c.boss.Name, key, got[key], want)
		}
	}
	clear(c.mail)
	insist[[]api.Mail](c.As(c.boss.ID), "message", "inbox")
	if c.era.Load() != era {
		for _, w := range c.workers {
			w.noticeMayBeRead = true
		}
	}
}

func (c *crew) disband() {
	for len(c.workers) > 0 {
		c.end(c.workers[0])
	}
	c.reviveBoss()
	c.checkMail()
}
