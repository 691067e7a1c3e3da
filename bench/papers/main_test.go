package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/bench/internal/experiment"
)

func TestItRunsWhatTheDataAllowsAndNamesTheRest(t *testing.T) {
	lab := &experiment.Lab{Dir: t.TempDir()}
	lab.Run("data generate --symbols 1 --days 200", "--out", filepath.Join(lab.Dir, "YELP.csv"))
	reproduce(lab)
	require.NoError(t, lab.Err)
	var missing []string
	for _, part := range lab.Parts {
		if missing = append(missing, part.Lines...); part.Table != nil {
			require.Len(t, part.Table.Rows, 3, "published, the paper's settings and the defaults")
			assert.Regexp(t, `^-?[\d.]+% \(.* to .*\)$`, part.Table.Rows[1][3].Text)
		}
	}
	assert.Len(t, missing, 5)
	assert.Len(t, lab.Parts, 6)
	assert.Contains(t, missing, "Not tried, for want of ATML.*: the technical agent on ATML.")
}
