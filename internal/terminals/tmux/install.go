package tmux

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MissingError says that there is no tmux on the PATH, and how to get one.
type MissingError struct {
	// Install is the command for this system, or nil if its package manager is unknown.
	Install []string
}

func (e *MissingError) Error() string {
	if e.Install == nil {
		return "Director needs tmux 3.2 or later, and there is none on your PATH: install it with your package manager"
	}
	return "Director needs tmux, and there is none on your PATH: install it with `" + strings.Join(e.Install, " ") + "`"
}

var installers = [][]string{
	{"apt-get", "install", "tmux"},
	{"dnf", "install", "tmux"},
	{"yum", "install", "tmux"},
	{"pacman", "-S", "tmux"},
	{"zypper", "install", "tmux"},
	{"apk", "add", "tmux"},
	{"brew", "install", "tmux"},
	{"port", "install", "tmux"},
}

func installCommand() []string {
	for _, install := range installers {
		if _, err := exec.LookPath(install[0]); err != nil {
			continue
		}
		if os.Geteuid() != 0 && install[0] != "brew" {
			return append([]string{"sudo"}, install...)
		}
		return install
	}
	return nil
}

// Find returns a *MissingError if tmux is not installed.
func Find() error {
	if _, err := exec.LookPath("tmux"); err != nil {
		return &MissingError{Install: installCommand()}
	}
	return nil
}

var release = regexp.MustCompile(`^tmux (?:next-)?(\d+)\.(\d+)`)

// Version says which tmux is installed, with an error if that one will not do.
func Version() (string, error) {
	if err := Find(); err != nil {
		return "", err
	}
	output, err := exec.Command("tmux", "-V").Output()
	if err != nil {
		return "", fmt.Errorf("`tmux -V` failed, so reinstall tmux: %w", err)
	}
	version := strings.TrimSpace(string(output))
	if match := release.FindStringSubmatch(version); match != nil {
		major, _ := strconv.Atoi(match[1])
		minor, _ := strconv.Atoi(match[2])
		if slices.Compare([]int{major, minor}, []int{3, 2}) < 0 {
			return version, fmt.Errorf("this is %s, and Director needs 3.2 or later: upgrade it", version)
		}
	}
	return version, nil
}
