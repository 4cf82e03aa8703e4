package fleet

import (
	"errors"
	"fmt"
	"strings"
)

// Role is a session's place in the fleet. As a declaration, the empty Role is "none".
type Role string

// The roles that can be declared.
const (
	Standalone Role = "standalone"
	Architect  Role = "architect"
	Manager    Role = "manager"
	Worker     Role = "worker"
)

// roleOf is the whole role rule.
func roleOf(declared Role, liveSupervisor bool, liveReports int) Role {
	switch {
	case declared != "":
		return declared
	case liveSupervisor:
		return Worker
	case liveReports > 0:
		return Manager
	default:
		return Standalone
	}
}

// ParseRole reads a declaration in any letter case. "none" gives the empty Role.
func ParseRole(word string) (Role, error) {
	switch role := Role(strings.ToLower(word)); role {
	case Standalone, Architect, Manager, Worker:
		return role, nil
	case "none":
		return "", nil
	case "reviewer":
		return "", errors.New("a Reviewer cannot be declared: the standalone-with-review workflow staffs one")
	default:
		return "", fmt.Errorf("%q is not a role%s: use standalone, architect, manager, worker or none", word, DidYouMean(role, []Role{Standalone, Architect, Manager, Worker}))
	}
}

// Declare fixes a session's role whatever its wiring, until the empty Role is declared.
func (f *Fleet) Declare(id SessionID, role Role) { edit(f.Sessions, id).Declared = role }

// Title is the role's full name.
func (r Role) Title() string {
	if r == "" {
		return ""
	}
	return strings.ToUpper(string(r[:1])) + string(r[1:])
}

// Badge is the role's letter on the rail. A Standalone has none.
func (r Role) Badge() string {
	if r == Standalone || r == "" {
		return ""
	}
	return r.Title()[:1]
}
