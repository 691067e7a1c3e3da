package atomicfile

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyAbandonedDraftsAreRemoved(t *testing.T) {
	dir := t.TempDir()
	live, err := Create(filepath.Join(dir, "live"), false)
	require.NoError(t, err)
	defer live.Discard()
	lastMonth := time.Now().AddDate(0, -1, 0)
	folders := []struct {
		name       string
		old, stays bool
	}{
		{name: hostPrefix() + "1"},
		{name: stagingPrefix + "00000000-2", stays: true},
		{name: stagingPrefix + "00000000-3", old: true},
		{name: stagingPrefix + "4", old: true},
		{name: stagingPrefix + "5.earlier", old: true, stays: true},
	}
	for _, folder := range folders {
		path := filepath.Join(dir, folder.name)
		require.NoError(t, os.MkdirAll(filepath.Join(path, "new"), 0o700))
		if folder.old {
			require.NoError(t, os.Chtimes(path, lastMonth, lastMonth))
		}
	}
	next, err := Create(filepath.Join(dir, "next"), false)
	require.NoError(t, err)
	next.Discard()
	for _, folder := range folders {
		_, err := os.Stat(filepath.Join(dir, folder.name))
		assert.Equal(t, folder.stays, err == nil, folder.name)
	}
	assert.NoError(t, live.Commit())
}

func TestAFileThatIsSyncedOnTheWayIsWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "long")
	f, err := Create(path, false)
	require.NoError(t, err)
	defer f.Discard()
	parts := [][]byte{bytes.Repeat([]byte{'a'}, syncEvery), []byte("end")}
	for _, part := range parts {
		_, err := f.Write(part)
		require.NoError(t, err)
	}
	require.NoError(t, f.Commit())
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(bytes.Join(parts, nil), text))
}

func TestALockKeepsOthersOutUntilItIsReleased(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows.csv")
	for range 2 {
		lock, err := TryLock(path)
		require.NoError(t, err)
		_, err = TryLock(path)
		assert.ErrorIs(t, err, ErrLocked)
		lock.Release()
	}
	left, err := listNames(filepath.Dir(path))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestAFileSystemWithNoLocksIsNoError(t *testing.T) {
	for _, cause := range []error{syscall.ENOLCK, syscall.ENOSYS, syscall.EOPNOTSUPP} {
		assert.True(t, meansNoLocks(cause), cause)
	}
	assert.False(t, meansNoLocks(fs.ErrPermission))
}
