package forge

import (
	"cmp"
	"fmt"
	"strings"

	"director/fleet"
	"director/internal/text"
)

const (
	maxTitle   = 200
	maxSection = 16000
	maxListed  = 50
)

// describe words a pull request from the session's tasks, its mission's why and its commits, of which there is one at least.
// The first prompt stands for a task, but makes a poor title.
func describe(state *fleet.Fleet, s *fleet.Session, firstPrompt string, subjects []string) (title, body string) {
	var tasks, sections []string
	var why string
	if r := state.Runs[s.Run]; r != nil && r.Task != "" {
		tasks = append(tasks, r.Task)
	}
	if m := state.Missions[s.Mission]; m != nil && m.State != fleet.Removed {
		why = m.Why
		for _, t := range m.Tasks {
			if t.Assignee == s.ID {
				tasks = append(tasks, t.Title)
			}
		}
	}
	for _, section := range [][2]string{{"Task", cmp.Or(strings.Join(tasks, "\n\n"), firstPrompt)}, {"Why", why}, {"Commits", list(subjects)}} {
		if section[1] != "" {
			sections = append(sections, "## "+section[0]+"\n\n"+text.Clip(text.PlainLines(section[1]), maxSection))
		}
	}
	title, _, _ = strings.Cut(strings.TrimSpace(append(tasks, subjects[0])[0]), "\n")
	return text.Clip(cmp.Or(text.Line(title), s.Name), maxTitle), strings.Join(sections, "\n\n") + "\n"
}

func list(items []string) string {
	listed := "- " + strings.Join(items[:min(len(items), maxListed)], "\n- ")
	if len(items) > maxListed {
		return fmt.Sprintf("%s\n- and %d more", listed, len(items)-maxListed)
	}
	return listed
}
