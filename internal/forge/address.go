package forge

import (
	"context"
	"net/url"
	"regexp"
	"strings"

	"director/fleet"
	"director/internal/agent"
	"director/internal/runs/worktree"
)

const publicHost = "github.com"

var (
	hostName       = regexp.MustCompile(`^\w[\w.-]*$`)
	repositoryPath = regexp.MustCompile(`^/?(\w[\w.-]*)/([\w.-]+?)(?:\.git)?/?$`)
)

// locate finds the repository that a route's pull request belongs in, and who has its branch.
// Both are empty if the remotes are on no forge.
func locate(ctx context.Context, env agent.Env, route worktree.Route) (repository fleet.ForgeRepository, owner string) {
	head := repositoryAt(ctx, env, route.Head.PushURL)
	if head.Host == "" {
		head = repositoryAt(ctx, env, route.Head.URL)
	}
	target := repositoryAt(ctx, env, route.Target.URL)
	if parts := repositoryPath.FindStringSubmatch(route.Target.Default); parts != nil {
		target.Owner, target.Name = parts[1], parts[2]
	}
	if head.Host == "" || head.Host != target.Host {
		return head, head.Owner
	}
	return target, head.Owner
}

// repositoryAt reads a remote's address, and follows an alias of the user's ssh config.
func repositoryAt(ctx context.Context, env agent.Env, address string) fleet.ForgeRepository {
	repository, overSSH := parseAddress(address)
	if overSSH && repository.Host != publicHost && (client{repository.Host, env}).checkLogin(ctx) != nil {
		settings, _ := run(ctx, env, "", "ssh", "-G", repository.Host)
		for line := range strings.Lines(string(settings)) {
			if host, found := strings.CutPrefix(strings.TrimSpace(line), "hostname "); found && hostName.MatchString(host) {
				repository.Host = host
			}
		}
	}
	if strings.HasSuffix(repository.Host, "."+publicHost) {
		repository.Host = publicHost
	}
	return repository
}

func parseAddress(address string) (repository fleet.ForgeRepository, overSSH bool) {
	if host, path, found := strings.Cut(address, ":"); found && !strings.Contains(host, "/") && !strings.HasPrefix(path, "//") {
		address = "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme == "file" || !hostName.MatchString(parsed.Hostname()) {
		return repository, false
	}
	parts := repositoryPath.FindStringSubmatch(parsed.Path)
	if parts == nil {
		return repository, false
	}
	return fleet.ForgeRepository{Host: strings.ToLower(parsed.Hostname()), Owner: parts[1], Name: parts[2]}, strings.Contains(parsed.Scheme, "ssh")
}
