package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/bench/speed/rig"
)

func TestOnlyGrowthBeyondTheDataIsMarked(t *testing.T) {
	usual := &rig.Usage{Wall: 100 * time.Millisecond, PeakBytes: 50e6}
	for _, c := range []struct {
		large *rig.Usage
		want  []string
		steep bool
	}{
		{&rig.Usage{Wall: 1100 * time.Millisecond, PeakBytes: 400e6}, []string{"1.10 s", "400", "11.0, 8.0"}, false},
		{&rig.Usage{Wall: 1300 * time.Millisecond, PeakBytes: 400e6}, []string{"1.30 s", "400", "**13.0 (!)**, 8.0"}, true},
		{&rig.Usage{Wall: 900 * time.Millisecond, PeakBytes: 700e6}, []string{"900 ms", "700", "9.0, **14.0 (!)**"}, true},
		{nil, []string{"failed", "", ""}, false},
	} {
		r := row{line: "scan", sizes: []rig.Size{1, 10}, usages: []*rig.Usage{usual, c.large}}
		cells, steep := r.cells()
		assert.Equal(t, append([]string{"`scan`", "100 ms", "50"}, c.want...), cells)
		assert.Equal(t, c.steep, steep)
		assert.Len(t, columns(r.sizes), len(cells))
	}
}

func TestSizesAreSortedAndChecked(t *testing.T) {
	sizes, err := parseSizes("10,0.01,1,1")
	require.NoError(t, err)
	assert.Equal(t, []rig.Size{0.01, 1, 10}, sizes)
	for _, bad := range []string{"", "0", "-1", "large", "NaN"} {
		_, err := parseSizes(bad)
		assert.Error(t, err, bad)
	}
}

func TestInputsGrowWithTheSize(t *testing.T) {
	assert.Contains(t, strings.Join(expand("data generate <book>", 10), " "), "--snapshots 17000000")
	assert.Contains(t, strings.Join(expand("data generate <daily>", 0.01), " "), "--days 1400 --symbols 5")
}
