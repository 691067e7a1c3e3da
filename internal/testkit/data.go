// Package testkit holds what the tests of several packages share.
package testkit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// RealData returns a path inside the folder of real market data, or skips the test if there is none.
func RealData(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("QTRADE_DATA")
	if root == "" {
		t.Skip("needs real market data: set QTRADE_DATA to its folder")
	}
	return filepath.Join(root, name)
}

// WriteFile saves text under a name in a new temporary folder and returns its path.
func WriteFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
