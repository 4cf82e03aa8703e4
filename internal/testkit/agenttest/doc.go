// Package agenttest runs the real agents against the model stub. Its code and its tests are behind
// the build tag "agents": run them with `task test:agents`.
//
// The agents are installed from npm at pinned versions. They get a new home folder, an environment
// built from nothing and a made-up key, in a network namespace that has only loopback.
package agenttest
