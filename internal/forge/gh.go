package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"director/internal/agent"
	"director/internal/text"
)

const ghTimeout = 45 * time.Second

var (
	errNoGH    = errors.New("gh, GitHub's command, is not on your PATH: install it, and run `gh auth login`")
	errNoLogin = errors.New("gh is not logged in")
)

// client is gh, for one host and in one environment.
type client struct {
	host string
	env  agent.Env
}

// account tells apart the clients that cannot share a query or a rate limit. It may hold a token.
type account string

func (c client) account() account {
	parts := []string{c.host}
	for _, name := range []string{"GH_CONFIG_DIR", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"} {
		parts = append(parts, c.env.Get(name))
	}
	return account(strings.Join(parts, "\x00"))
}

// isNamed reports whether the host is known to be a GitHub, even without a login.
func (c client) isNamed() bool {
	return c.host == publicHost || strings.EqualFold(c.host, c.env.Get("GH_HOST"))
}

func (c client) gh(ctx context.Context, input string, args ...string) ([]byte, error) {
	if c.env.Find("gh") == "" {
		return nil, errNoGH
	}
	env := c.env.Without("GH_REPO", "GH_DEBUG", "DEBUG", "GH_FORCE_TTY", "CLICOLOR_FORCE", "GIT_DIR", "GIT_WORK_TREE").
		With("GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1")
	if !c.isNamed() {
		// gh would send these to any host that a remote names.
		env = env.Without("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
	}
	return run(ctx, env, input, "gh", args...)
}

// checkLogin asks no server.
func (c client) checkLogin(ctx context.Context) error {
	_, err := c.gh(ctx, "", "auth", "token", "--hostname", c.host)
	if exit := new(exec.ExitError); errors.As(err, &exit) && exit.Exited() {
		return fmt.Errorf("%w to %s: run `gh auth login --hostname %[2]s`", errNoLogin, c.host)
	}
	return err
}

// reply is a GraphQL answer, which can have both data and errors.
type reply struct {
	Data   map[string]json.RawMessage
	Errors []struct {
		Message string
		Path    []any
	}
}

// query fails only if there is no data at all. The rest is for field to tell.
func (c client) query(ctx context.Context, query string, variables map[string]any) (r reply, err error) {
	// Without a login gh would still call the host, which may be no GitHub.
	if err := c.checkLogin(ctx); err != nil {
		return r, err
	}
	request, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		return r, err
	}
	printed, err := c.gh(ctx, string(request), "api", "graphql", "--hostname", c.host, "--input", "-")
	if json.Unmarshal(printed, &r) != nil || len(r.Data) == 0 {
		return r, cmp.Or(err, c.garbled())
	}
	return r, nil
}

func (c client) garbled() error { return fmt.Errorf("%s gave an answer that cannot be read", c.host) }

// field decodes what there is of a top-level field, and fails unless that is all of it.
func (r reply) field(name string, into any) error {
	err := json.Unmarshal(r.Data[name], into)
	for _, e := range r.Errors {
		if len(e.Path) == 0 || e.Path[0] == name {
			return errors.New("gh: " + oneLine(e.Message))
		}
	}
	if err != nil || string(r.Data[name]) == "null" {
		return errors.New("the forge gave an answer that cannot be read")
	}
	return nil
}

// run starts a program with no terminal and outside any repository. It returns what that prints, even if it fails.
func run(ctx context.Context, env agent.Env, input, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, ghTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, env.Find(program), args...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = "/", env, strings.NewReader(input), &complaint
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	printed, err := cmd.Output()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return printed, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s gave no answer: %w", program, ctx.Err())
	}
	said := strings.TrimPrefix(oneLine(complaint.String()), program+": ")
	return printed, failure{program + ": " + cmp.Or(said, err.Error()), err}
}

// failure is a program's own complaint, and how it ended.
type failure struct {
	words string
	cause error
}

func (f failure) Error() string { return f.words }
func (f failure) Unwrap() error { return f.cause }

func oneLine(s string) string { return text.Clip(text.Line(text.PlainLines(s)), 300) }
