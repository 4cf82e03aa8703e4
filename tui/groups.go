package tui

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// groupID is a mission's id, an attention, a repository, or noMission.
type groupID string

const noMission groupID = "none"

// group is a heading, and the sessions under it.
type group struct {
	id    groupID
	title string
	// mission is nil for a group that is no mission.
	mission *mission
	// members is in the order of the rail. It holds folded rows too.
	members []row
	tally   api.Tally
	folded  bool
}

// row is a session, or a group's heading if it has none.
type row struct {
	group   *group
	session *session
	// branch is the tree lines that connect the session to its Supervisor, two columns for each level.
	branch string
}

// rowID names a row, wherever it moves.
type rowID struct {
	Session fleet.SessionID
	Group   groupID
}

func (r row) id() rowID {
	switch {
	case r.session != nil:
		return rowID{Session: r.session.ID}
	case r.group != nil:
		return rowID{Group: r.group.id}
	default:
		return rowID{}
	}
}

// arrangement is how the person has asked to see the fleet. Its fields are part of the handover's JSON.
type arrangement struct {
	Filter string
	// With neither of these, the groups are the missions.
	ByAttention  bool
	ByRepository bool `json:",omitzero"`
	Folded       map[groupID]bool
}

// groups sorts every session that passes the filter into one group.
func (a arrangement) groups(b board) []*group {
	words := strings.Fields(strings.ToLower(a.Filter))
	wholePaths := strings.Contains(a.Filter, "/")
	for i, word := range words {
		words[i] = strings.Replace(word, "~/", "/", 1)
	}
	sessions := b.where(func(s *session) bool { return len(words) == 0 || ui.ContainsAll(s.searchText(wholePaths), words) })
	arrange := groupByMission
	if a.ByAttention {
		arrange = groupByAttention
	} else if a.ByRepository {
		arrange = groupByRepository
	}
	groups := slices.DeleteFunc(arrange(b, sessions), func(g *group) bool {
		// An active mission is shown even if it has no session.
		return len(g.members) == 0 && (g.mission == nil || g.mission.State != fleet.Active || !ui.ContainsAll(g.title, words))
	})
	for _, g := range groups {
		g.folded = a.Folded[g.id] && len(words) == 0
		g.tally = count(g.members, func(r row) *session { return r.session })
	}
	return groups
}

// searchText has only the ends of paths, unless it is asked for the whole, since all paths begin alike.
func (s *session) searchText(wholePaths bool) string {
	words := ownWords(s, s.Since)
	parts := []string{
		s.Name, strconv.Itoa(s.Number), string(s.Agent), string(s.Model), string(s.LastModel), string(s.Role),
		string(s.State), string(s.Attention), words.word, words.phrase, string(s.Trouble), s.host.Name,
		s.Session.Name, s.Branch, s.repositoryName,
	}
	switch {
	case wholePaths:
		parts = append(parts, s.Dir, s.Repository)
	case s.Worktree != "":
		parts = append(parts, path.Base(s.Dir))
	default:
		parts = append(parts, pathEnd(s.Dir))
	}
	if s.Service {
		parts = append(parts, "service")
	}
	if s.mission != nil {
		parts = append(parts, s.mission.Name)
	}
	return strings.Join(parts, " ")
}

func groupByMission(b board, sessions []*session) []*group {
	byMission := map[*mission][]*session{}
	for _, s := range sessions {
		byMission[s.mission] = append(byMission[s.mission], s)
	}
	groups := make([]*group, 0, len(b.missions)+1)
	for _, m := range b.missions {
		groups = append(groups, &group{id: groupID(m.ID), title: m.Name, mission: m})
	}
	groups = append(groups, &group{id: noMission, title: "No mission"})
	for _, g := range groups {
		g.nest(byMission[g.mission])
	}
	return groups
}

// maxLevels limits the indentation, so that names stay visible in a long chain of Supervisors.
const maxLevels = 6

// nest puts each session under its Supervisor, live or not, if that is in the group too.
func (g *group) nest(sessions []*session) {
	reports := make(map[*session][]*session, len(sessions))
	for _, s := range sessions {
		reports[s] = nil
	}
	var roots []*session
	for _, s := range sessions {
		if team, here := reports[s.supervisor]; here {
			reports[s.supervisor] = append(team, s)
		} else {
			roots = append(roots, s)
		}
	}
	var add func(s *session, branch, indent string, level int)
	add = func(s *session, branch, indent string, level int) {
		g.members = append(g.members, row{g, s, branch})
		for i, report := range reports[s] {
			connector, continuation := "├ ", "│ "
			if i == len(reports[s])-1 {
				connector, continuation = "└ ", "  "
			}
			if level >= maxLevels {
				continuation = ""
			}
			add(report, indent+connector, indent+continuation, level+1)
		}
	}
	for _, s := range roots {
		add(s, "", "", 1)
	}
}

func groupByAttention(_ board, sessions []*session) []*group {
	groups := make([]*group, len(attentions))
	for i, attention := range attentions {
		groups[i] = &group{id: groupID(attention), title: attentionStyleOf(&ui.Theme{}, attention).legend}
	}
	landed := &group{id: groupID(fleet.Landed), title: "Landed"}
	for _, s := range mostUrgentFirst(sessions) {
		g := groups[len(groups)-1]
		if s.Landed() {
			g = landed
		} else if i := slices.Index(attentions, s.Attention); i >= 0 {
			g = groups[i]
		}
		g.members = append(g.members, row{group: g, session: s})
	}
	return slices.Insert(groups, len(groups)-1, landed)
}
