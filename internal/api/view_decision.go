package api

import "director/fleet"

func decisionsOf(m *fleet.Mission) []Decision {
	views := []Decision{}
	for _, d := range m.Decisions {
		views = append(views, Decision{wholeSeconds(d.At), d.Session, d.Name, d.Text})
	}
	return views
}
