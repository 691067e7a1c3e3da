package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers follows docs/code.md. A package may import only its own family, or a lower layer.
var layers = map[string]int{
	"cli": 10, "report": 9, "cluster": 9, "study": 8, "backtest": 7, "state": 6, "settings": 5, "formula": 4,
	"qlearn": 3, "portfolio": 3, "metrics": 3, "cost": 3, "market": 2, "table": 1,
	"rng": 0, "ridge": 0, "parallel": 0, "atomicfile": 0, "prose": 0, "testkit": 0,
	"vector": -1,
}

func TestImportsRunOneWay(t *testing.T) {
	const prefix = "qtrade/internal/"
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, prefix+"...").Output()
	require.NoError(t, err)
	family := func(path string) string { return strings.Split(strings.TrimPrefix(path, prefix), "/")[0] }
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		own := family(paths[0])
		require.Contains(t, layers, own)
		for _, path := range paths[1:] {
			if strings.HasPrefix(path, prefix) && family(path) != own {
				assert.Less(t, layers[family(path)], layers[own], "%s imports %s", paths[0], path)
			}
		}
	}
}
