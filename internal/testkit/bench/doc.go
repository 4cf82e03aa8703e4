// Package bench measures the built binary on real tmux, beside bare tmux and a poller. It needs
// Linux and the build tag bench: run `task bench`.
package bench
