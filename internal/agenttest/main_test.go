//go:build agents

package agenttest

import (
	"testing"

	"director/internal/sandbox"
)

func TestMain(m *testing.M) {
	Isolate(func() {
		sandbox.Main(m)
	})
}
