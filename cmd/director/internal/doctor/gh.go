package doctor

import (
	"os/exec"
	"strings"
)

// checkGH asks no forge, so it cannot tell whether a login is still good.
func checkGH() Finding {
	path, err := exec.LookPath("gh")
	if err != nil {
		return Finding{"gh", OK, "not on your PATH, which only pull requests need", ""}
	}
	version, _, _ := strings.Cut(output(path, "--version"), "\n")
	switch {
	case version == "":
		return Finding{"gh", Warning, path + " does not run, so there are no pull requests", "Install it again."}
	case output(path, "auth", "token") == "":
		return Finding{"gh", Warning, version + " is not logged in, so there are no pull requests", "Run `gh auth login`."}
	}
	return Finding{"gh", OK, version + ", with a login", ""}
}
