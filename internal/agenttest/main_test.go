//go:build agents

package agenttest

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) { os.Exit(Isolate(m.Run)) }
