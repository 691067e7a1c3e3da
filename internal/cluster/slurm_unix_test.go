//go:build unix

package cluster

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mockSlurm puts shell scripts in place of Slurm's programs. A script finds the number of its call in $call.
// It returns a function that counts the calls of a program.
func mockSlurm(t *testing.T, scripts map[string]string) func(program string) int {
	t.Helper()
	const preamble = "#!/bin/sh\nprintf x >>\"$0.calls\"\nread -r marks <\"$0.calls\"\ncall=${#marks}\n"
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for program, script := range scripts {
		require.NoError(t, os.WriteFile(filepath.Join(dir, program), []byte(preamble+script+"\n"), 0o700))
	}
	return func(program string) int { return len(read(t, filepath.Join(dir, program+".calls"))) }
}

func TestCancellingOutlastsSignalsThatEndItsCommands(t *testing.T) {
	calls := mockSlurm(t, map[string]string{
		"scancel": "[ $call -gt 2 ] || kill -TERM $$",
		"squeue":  "[ $call -gt 1 ] || kill -TERM $$",
	})
	require.NoError(t, slurm{"jobs"}.cancel(t.Context()))
	assert.Equal(t, 3, calls("scancel"))
	assert.Equal(t, 2, calls("squeue"))
}

func TestAFailureToCancelSaysHowToEndTheJobs(t *testing.T) {
	mockSlurm(t, map[string]string{"scancel": "echo no controller >&2; exit 1"})
	assert.EqualError(t, slurm{"jobs"}.cancel(t.Context()),
		"jobs may still be running; end them with scancel --name=jobs: scancel failed: no controller")
}
