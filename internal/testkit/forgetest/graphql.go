package forgetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

type object = map[string]any

var operation = regexp.MustCompile(`(?:query|mutation) (\w+)`)

// ServeHTTP knows the operations of Director and of `gh pr create` by their names. It reads only their variables.
func (f *Forge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Query     string
		Variables object
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	name := r.URL.Path
	if found := operation.FindStringSubmatch(request.Query); found != nil {
		name = found[1]
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.state.Asked = append(f.state.Asked, name)
	status, body := http.StatusOK, object{}
	switch {
	case r.Host != Host || !strings.HasSuffix(r.Header.Get("Authorization"), " "+Token):
		status, body["message"] = http.StatusUnauthorized, "Bad credentials"
	case f.state.Refusal != "":
		status, body["message"] = http.StatusForbidden, f.state.Refusal
	default:
		body = f.state.answer(name, request.Variables)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (s *State) answer(name string, v object) object {
	var data object
	switch name {
	case "Statuses":
		return s.statuses(v)
	case "Feedback":
		data = object{"repository": object{"pullRequest": s.node(int(v["number"].(float64)))}}
	case "Issue_fields": // gh asks what a host other than github.com can do.
		data = object{"Issue": object{"fields": []object{}}}
	case "RepositoryInfo":
		data = object{"repository": object{
			"id": fmt.Sprint(v["owner"], "/", v["name"]), "name": v["name"], "owner": object{"login": v["owner"]},
			"viewerPermission": "WRITE", "defaultBranchRef": object{"name": "main"},
		}}
	case "PullRequestForBranch":
		data = object{"repository": object{"pullRequests": object{"nodes": []object{}}, "defaultBranchRef": object{"name": "main"}}}
	case "PullRequestCreate":
		data = object{"createPullRequest": object{"pullRequest": object{"id": "new", "url": s.create(v["input"].(object))}}}
	default:
		return object{"errors": []object{{"message": "the stand-in does not know " + name}}}
	}
	return object{"data": data}
}

func (s *State) create(input object) (url string) {
	field := func(name string) string { return fmt.Sprint(input[name]) }
	p := Pull{Repository: field("repositoryId"), Base: field("baseRefName"), Title: field("title"), Body: field("body"), State: "OPEN", Draft: input["draft"] == true}
	var forked bool
	if p.HeadOwner, p.Head, forked = strings.Cut(field("headRefName"), ":"); !forked {
		p.Head = p.HeadOwner
		p.HeadOwner, _, _ = strings.Cut(p.Repository, "/")
	}
	s.Pulls = append(s.Pulls, p)
	return s.url(len(s.Pulls))
}

// statuses knows every repository but those that are named "missing".
func (s *State) statuses(v object) object {
	data := object{"rateLimit": object{"limit": 5000, "remaining": s.Remaining, "resetAt": time.Now().Add(time.Hour)}}
	body, failures := object{"data": data}, []object{}
	size := len(v) / 3
	s.Batches = append(s.Batches, size)
	for i := range size {
		alias, name, found := fmt.Sprint("b", i), v[fmt.Sprint("name", i)], []object{}
		for j, p := range slices.Backward(s.Pulls) {
			if p.Repository == fmt.Sprint(v[fmt.Sprint("owner", i)], "/", name) && p.Head == v[fmt.Sprint("branch", i)] {
				found = append(found, s.node(j+1))
			}
		}
		data[alias] = object{"pullRequests": object{"nodes": found}}
		if name == "missing" {
			failures = append(failures, object{"type": "NOT_FOUND", "path": []string{alias}, "message": "Could not resolve to a Repository"})
			data[alias], body["errors"] = nil, failures
		}
	}
	return body
}

func (s *State) url(number int) string {
	return fmt.Sprintf("https://%s/%s/pull/%d", Host, s.Pulls[number-1].Repository, number)
}

func (s *State) node(number int) object {
	p := s.Pulls[number-1]
	list := func(nodes string) object { return object{"nodes": json.RawMessage("[" + nodes + "]")} }
	commit := object{"statusCheckRollup": nil}
	if p.Rollup != "" {
		commit["statusCheckRollup"] = object{"state": p.Rollup, "contexts": list(p.Checks)}
	}
	return object{
		"number": number, "url": s.url(number), "state": p.State, "isDraft": p.Draft, "createdAt": time.Now(), "reviewDecision": nil,
		"headRefOid": strings.Repeat("c", 40), "headRepositoryOwner": object{"login": p.HeadOwner},
		"commits": object{"nodes": []object{{"commit": commit}}}, "latestOpinionatedReviews": list(p.Reviews), "reviewThreads": list(p.Threads),
	}
}
