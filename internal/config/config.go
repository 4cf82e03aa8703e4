// Package config is the user's settings. Director reads the file, and never writes it.
//
// The reference in the docs is made from these types: every key needs a doc tag.
package config

import (
	"errors"
	"fmt"
	"io/fs"

	"director/fleet"
	"director/internal/config/tomlfile"
)

// Config is config.toml.
type Config struct {
	DefaultAgent fleet.AgentName `toml:"default_agent" doc:"The agent of a session that names none. Unset, it is the first one installed, else the shell."`

	Attention   Attention   `toml:"attention"`
	Supervision Supervision `toml:"supervision"`
	Limits      Limits      `toml:"limits"`
	Usage       Usage       `toml:"usage"`
	Worktrees   Worktrees   `toml:"worktrees"`
	Dashboard   Dashboard   `toml:"dashboard"`
	Notify      Notify      `toml:"notify"`
	Keys        Keys        `toml:"keys" doc:"Each action's list of keys. docs/keys.md names the actions."`
}

// Attention says which sessions turn red.
type Attention struct {
	RedWhenUnattended     bool `toml:"red_when_unattended" doc:"Turn a declared Worker red when it needs input and has no live Supervisor."`
	RedOnWorkerPermission bool `toml:"red_on_worker_permission" doc:"Turn a Worker red when it is blocked on a permission."`
	RedWhileLeading       bool `toml:"red_while_leading" doc:"Turn an agent red at the end of its turn even while it only waits for its team."`
	Escalate              bool `toml:"escalate" doc:"Turn an agent red on behalf of a Worker below it that needs you."`
}

// Supervision says what a Supervisor may do for the person.
type Supervision struct {
	MayApprove   bool     `toml:"may_approve" doc:"Let a Supervisor answer its Workers' permission dialogs."`
	TeamCommands bool     `toml:"team_commands" doc:"Let agents run team spawn, team prompt, team stop and team land without asking."`
	StallAfter   Duration `toml:"stall_after" doc:"How long a turn may show no progress before it is stalled, or 0 for any time."`
}

// Limits stop a fleet that runs away.
type Limits struct {
	Sessions     uint16 `toml:"sessions" doc:"The most live sessions."`
	Depth        uint16 `toml:"depth" doc:"How deep sessions may spawn sessions."`
	Team         uint16 `toml:"team" doc:"The most live Workers that team spawn brings one team to."`
	WakesPerHour uint16 `toml:"wakes_per_hour" doc:"How often Director may wake one session for its mail."`
}

// Default is the settings of a user who has set nothing.
func Default() Config {
	policy := fleet.DefaultPolicy()
	return Config{
		Dashboard: defaultDashboard, Notify: defaultNotify, Worktrees: defaultWorktrees,
		Attention:   Attention{Escalate: policy.Escalate},
		Supervision: Supervision{TeamCommands: policy.TeamCommands, StallAfter: Duration{policy.StallAfter}},
		Limits:      Limits{Sessions: uint16(policy.MaxSessions), Depth: uint16(policy.MaxDepth), Team: uint16(policy.MaxTeam), WakesPerHour: uint16(policy.MaxWakesPerHour)},
	}
}

// Load reads the file. If there is none, or with an error, it returns the defaults.
func Load(path string) (Config, error) {
	data, err := tomlfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	} else if err != nil {
		return Default(), fmt.Errorf("cannot read the settings: %w", err)
	}
	c := Default()
	if err := tomlfile.Decode(path, data, &c); err != nil {
		return Default(), err
	}
	if err := c.Keys.checkBack(); err != nil {
		return Default(), fmt.Errorf("%s: %w", PlaceOf(ComeBack, path), err)
	}
	if err := c.Usage.check(); err != nil {
		return Default(), fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Policy is the settings that the fleet's rules read.
func (c Config) Policy() fleet.Policy {
	return fleet.Policy{
		RedWhenUnattended:     c.Attention.RedWhenUnattended,
		RedOnWorkerPermission: c.Attention.RedOnWorkerPermission,
		RedWhileLeading:       c.Attention.RedWhileLeading,
		Escalate:              c.Attention.Escalate,
		TeamCommands:          c.Supervision.TeamCommands,
		StallAfter:            c.Supervision.StallAfter.Duration,
		MaxTeam:               int(c.Limits.Team),
		MayApprove:            c.Supervision.MayApprove,
		MaxSessions:           int(c.Limits.Sessions),
		MaxDepth:              int(c.Limits.Depth),
		ReservePercent:        float64(c.Usage.ReservePercent),
		MaxWakesPerHour:       int(c.Limits.WakesPerHour),
	}
}
