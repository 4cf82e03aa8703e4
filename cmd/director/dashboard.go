package main

// openDashboard prints the sessions.
func openDashboard(a *app) error { return listSessions(a, sessionFilter{}) }
