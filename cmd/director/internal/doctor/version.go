package doctor

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"director/internal/agent"
)

var versionForm = regexp.MustCompile(`\d+(\.\d+)+`)

// checkVersion runs only an agent that has a tested version, and so is known to take --version.
func checkVersion(p *agent.Profile, path string) Finding {
	var version string
	if p.Tested != "" {
		version = versionForm.FindString(output(path, slices.Concat(p.Command[1:], []string{"--version"})...))
	}
	detail := fmt.Sprintf("%s at %s", strings.TrimSpace(p.Title+" "+version), path)
	if slices.Compare(numbers(version), numbers(p.Tested)) <= 0 {
		return Finding{"agent", OK, detail, ""}
	}
	return Finding{
		"agent", Warning, detail + " is newer than the tested " + p.Tested,
		"It will most likely work. If its state or its transcript looks wrong, see `director session explain`, and update Director.",
	}
}

func numbers(version string) (parts []int) {
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return parts
}
