package tomlfile

import "github.com/pelletier/go-toml/v2/unstable"

// maxKeys keeps the decoder quick. It compares each key with all before it, and goes through the
// whole file for each that is unknown.
const maxKeys = 1000

// countKeys counts the names of values and of tables, as far as the syntax is right.
func countKeys(data []byte) (count int) {
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		count += keysIn(parser.Expression())
	}
	return count
}

func keysIn(node *unstable.Node) (count int) {
	if node.Kind == unstable.KeyValue || node.Kind == unstable.Table || node.Kind == unstable.ArrayTable {
		count++
	}
	for children := node.Children(); children.Next(); {
		count += keysIn(children.Node())
	}
	return count
}
