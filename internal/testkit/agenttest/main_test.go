//go:build agents

package agenttest

import (
	"testing"
	"time"

	"director/internal/testkit/sandbox"
)

func TestMain(m *testing.M) {
	// OpenCode takes ten seconds of a core to start, and the machine may be busy.
	sandbox.Timeout = 3 * time.Minute
	isolate(func() {
		sandbox.Main(m)
	})
}
