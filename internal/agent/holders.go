package agent

import (
	"os"
	"slices"
	"strings"

	"director/internal/system/proc"
)

// Holder is an agent that runs on this machine, whoever started it.
type Holder struct {
	Archive
	// Processes are the one that was started and those that it has handed its arguments to, parents first.
	Processes []proc.Process
	Dir       string
	// Open are the conversations that it is known to be in. Where its agent Tells that, it is in no other.
	Open  []string
	Tells bool
	// Named is the conversation that its arguments chose, which it may have left since.
	Named string
}

// Holders lists the agents that run. It reads every process.
func (c Catalog) Holders() (all []*Holder) {
	type running struct {
		process proc.Process
		profile *Profile
		args    []string
	}
	var agents []running
	for _, process := range proc.All() {
		if p, args := c.ofCommand(process.Arguments()); p != nil {
			agents = append(agents, running{process, p, args})
		}
	}
	slices.SortStableFunc(agents, func(a, b running) int { return len(proc.Ancestors(a.process.PID)) - len(proc.Ancestors(b.process.PID)) })
	holders, arguments := map[int]*Holder{}, map[int][]string{}
	for _, one := range agents {
		parent, dir := one.process.Parent(), one.process.Dir()
		if dir == "" {
			continue
		}
		h := holders[parent]
		if h == nil || h.Profile != one.profile || !slices.Equal(arguments[parent], one.args) {
			env := Env{"HOME=" + os.Getenv("HOME")}.With(one.process.Environment()...)
			h = &Holder{Archive: one.profile.archive(env, dir), Dir: dir, Named: one.profile.Launch.chosen(one.args)}
			all = append(all, h)
		}
		holders[one.process.PID], arguments[one.process.PID], h.Processes = h, one.args, append(h.Processes, one.process)
		if reporter, tells := adapters[one.profile.Adapter].(openReporter); tells {
			h.Open, h.Tells = append(h.Open, reporter.openIn(h.Folder, one.process)...), true
		}
	}
	return all
}

// chosen is the value of the argument that picks a conversation, if there is one.
func (f LaunchForm) chosen(args []string) string {
	at := slices.IndexFunc(args, f.choosesConversation)
	if at < 0 {
		return ""
	}
	_, value, joined := strings.Cut(args[at], "=")
	if !joined && at+1 < len(args) {
		value = args[at+1]
	}
	return value
}
