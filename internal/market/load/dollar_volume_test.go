package load

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestMoneyTradedIsTheSameWithOrWithoutItsColumn(t *testing.T) {
	const plain = "date,close,volume\n2020-01-06,10,3\n2020-01-07,11,5\n2020-01-08,12,7\n"
	for name, c := range map[string]struct {
		text     string
		resample time.Duration
		implied  bool
	}{
		"plain":     {text: plain, implied: true},
		"daily":     {text: plain, resample: 24 * time.Hour, implied: true},
		"resampled": {text: plain, resample: 7 * 24 * time.Hour},
		"adjusted":  {text: "date,close,adj_close,volume\n2020-01-06,10,9,3\n2020-01-07,11,11,5\n"},
		"stated":    {text: "date,close,volume,dollar_volume\n2020-01-06,10,3,29\n2020-01-07,11,5,56\n"},
	} {
		t.Run(name, func(t *testing.T) {
			whole := mustSeries(t, c.text, Options{Want: Volume | DollarVolume, Resample: c.resample})
			lean := mustSeries(t, c.text, Options{Want: Volume | MoneyTraded, Resample: c.resample})
			require.Equal(t, c.implied, lean.VolumeIsShares)
			require.Equal(t, c.implied, lean.DollarVolume == nil)
			require.Len(t, whole.DollarVolume, lean.Len())
			money := lean.MoneyTraded()
			for row, want := range whole.DollarVolume {
				require.Equal(t, want, money.Amounts[row]*money.Unit(lean.Close[row]))
			}
		})
	}
}
