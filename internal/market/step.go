package market

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Step returns the median time between rows, from a sample spread over the clock, or 0 for fewer than two.
func (c *Clock) Step() time.Duration {
	const sample = 1001
	pairs := c.Len() - 1
	if pairs < 1 {
		return 0
	}
	gaps := make([]int64, min(pairs, sample))
	for k := range gaps {
		// The stride is by the golden ratio, since an even one could keep meeting the weekend or the night.
		i := k
		if pairs > sample {
			i = int(uint64(uint32(k)*0x9E3779B9) * uint64(pairs) >> 32)
		}
		gaps[k] = c.Time[i+1] - c.Time[i]
	}
	slices.Sort(gaps)
	return time.Duration(gaps[(len(gaps)-1)/2])
}

// FormatStep writes a duration in the short form that --resample takes, such as 5m or 1d.
func FormatStep(step time.Duration) string {
	if step > 0 && int64(step)%Day == 0 {
		return strconv.FormatInt(int64(step)/Day, 10) + "d"
	}
	if step > time.Second {
		step = step.Round(10 * time.Millisecond)
	}
	return strings.Replace(strings.Replace(step.String(), "m0s", "m", 1), "h0m", "h", 1)
}
