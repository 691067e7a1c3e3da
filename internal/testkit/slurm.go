package testkit

import (
	"os"
	"testing"
)

// NeedSlurm skips the test unless Slurm's commands lead to the private cluster of scripts/with-slurm,
// so that tests never submit to a real one.
func NeedSlurm(t testing.TB) {
	t.Helper()
	if conf := os.Getenv("QTRADE_TEST_SLURM"); conf == "" || conf != os.Getenv("SLURM_CONF") {
		t.Skip("needs a private Slurm: run under scripts/with-slurm")
	}
}
