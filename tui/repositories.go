package tui

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"director/internal/text"
)

// nameRepositories gives each session its repository's folder name, with the folder above where two of a host's are alike.
func nameRepositories(sessions []session) {
	first, alike := map[string]string{}, map[string]bool{}
	for i := range sessions {
		if folder := sessions[i].Repository; folder != "" {
			name := path.Base(folder)
			first[name] = cmp.Or(first[name], folder)
			alike[name] = alike[name] || first[name] != folder
		}
	}
	names := map[string]string{"": ""}
	for i := range sessions {
		s := &sessions[i]
		name, known := names[s.Repository]
		if !known {
			if name = path.Base(s.Repository); alike[name] {
				name = pathEnd(s.Repository)
			}
			name = text.Line(cmp.Or(strings.TrimSuffix(name, ".git"), name))
			names[s.Repository] = name
		}
		s.repositoryName = name
	}
}

// pathEnd is a folder with the one above it.
func pathEnd(folder string) string { return path.Join(path.Base(path.Dir(folder)), path.Base(folder)) }

const noRepository groupID = "repository:"

// groupByRepository orders the groups by name, so that they keep their places.
func groupByRepository(_ board, sessions []*session) []*group {
	var groups []*group
	members := map[groupID][]*session{}
	for _, s := range sessions {
		id, title := noRepository, "No repository"
		if s.Repository != "" {
			id, title = noRepository+groupID(s.host.Name+":"+s.Repository), s.repositoryName
		}
		if members[id] == nil {
			if s.Repository != "" && !s.host.isLocal() {
				title += " " + s.host.suffix()
			}
			groups = append(groups, &group{id: id, title: title})
		}
		members[id] = append(members[id], s)
	}
	for _, g := range groups {
		g.nest(members[g.id])
	}
	last := func(g *group) int {
		if g.id == noRepository {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(last(a)-last(b), cmp.Compare(strings.ToLower(a.title), strings.ToLower(b.title)))
	})
	return groups
}
