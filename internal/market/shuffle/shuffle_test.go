package shuffle

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/market"
	"qtrade/internal/market/synth"
)

var everything = Columns{Open: true, HighLow: true, Volume: true, Extra: true}

// keep returns the bars that pass a test, with the number each had as its extra column, to trace where it goes.
func keep(s *market.Series, wanted func(bar int) bool) *market.Series {
	out := &market.Series{Symbol: s.Symbol, Clock: market.Clock{DatesOnly: s.DatesOnly}}
	for i := range s.Close {
		if wanted(i) {
			out.Time, out.Extra = append(out.Time, s.Time[i]), append(out.Extra, float64(i))
			out.Open, out.Close = append(out.Open, s.Open[i]), append(out.Close, s.Close[i])
			out.High, out.Low = append(out.High, s.High[i]), append(out.Low, s.Low[i])
			out.Volume = append(out.Volume, s.Volume[i])
		}
	}
	return out
}

func all(int) bool { return true }

// raggedPanel has one symbol in four start late, end early or miss bars.
func raggedPanel(symbols, days int) []*market.Series {
	o := synth.DefaultPanel()
	o.Symbols, o.Days = symbols, days
	panel := synth.Daily(o)
	for i, s := range panel {
		cut := days/4 + i%(days/2)
		panel[i] = keep(s, func(bar int) bool {
			missing := i%12 == 1 && bar < cut || i%12 == 2 && bar > cut || i%12 == 3 && (bar+i)%(i+4) == 0
			return !missing
		})
	}
	return panel
}

func minutes(symbols, days int) []*market.Series {
	o := synth.DefaultMinute()
	o.Symbols, o.Days = symbols, days
	series := synth.Minute(o)
	for i, s := range series {
		series[i] = keep(s, func(bar int) bool { return i == 0 || bar%(i+6) != 0 })
	}
	return series
}

func whole(series []*market.Series, columns Columns) *Buffer {
	return New(series, market.Earliest, market.Latest, columns, 1).NewBuffer()
}

func opensDay(s *market.Series, bar int) bool { return s.Date(bar) != s.Date(bar-1) }

func TestEveryBarKeepsItsMoveAndItsKind(t *testing.T) {
	for _, series := range [][]*market.Series{raggedPanel(16, 120), raggedPanel(1, 120), minutes(1, 12), minutes(3, 12)} {
		from, to := market.NewDate(2015, 1, 7), series[0].Date(series[0].Len()-1)-3
		buffer := New(series, from, to, everything, 1).NewBuffer()
		buffer.Shuffle(0)
		for i, got := range buffer.Shuffle(1) {
			s := series[i]
			lo, hi := s.Span(from, to)
			lo = max(lo, 1)
			require.Equal(t, s.Slice(0, lo), got.Slice(0, lo), "look-back")
			require.Equal(t, s.Slice(hi, s.Len()), got.Slice(hi, s.Len()))
			require.Equal(t, s.Clock, got.Clock)
			require.NotEqual(t, s.Extra, got.Extra)
			require.Equal(t, s.Extra, slices.Sorted(slices.Values(got.Extra)), "each bar once")
			require.InEpsilon(t, s.Close[hi-1], got.Close[hi-1], 1e-12, "total return")
			for bar := lo; bar < hi; bar++ {
				source, _ := slices.BinarySearch(s.Extra, got.Extra[bar])
				require.Equal(t, opensDay(s, source), opensDay(s, bar))
				require.Equal(t, s.Volume[source], got.Volume[bar])
				for _, c := range [][2][]float64{{s.Open, got.Open}, {s.High, got.High}, {s.Low, got.Low}, {s.Close, got.Close}} {
					require.InEpsilon(t, c[0][source]/s.Close[source-1], c[1][bar]/got.Close[bar-1], 1e-15)
				}
				require.True(t, got.Low[bar] <= min(got.Open[bar], got.Close[bar]) && max(got.Open[bar], got.Close[bar]) <= got.High[bar])
			}
		}
	}
}

func TestSymbolsShareOneOrder(t *testing.T) {
	series := raggedPanel(16, 120)
	shuffled := whole(series, everything).Shuffle(0)
	full, agreed := shuffled[0].Extra, 0
	for i, s := range series {
		for bar := 1; bar < s.Len(); bar++ {
			want := full[int(s.Extra[bar])]
			for !slices.Contains(s.Extra[1:], want) {
				want = full[int(want)]
			}
			require.Equal(t, want, shuffled[i].Extra[bar], "%s bar %d", s.Symbol, bar)
			agreed++
		}
	}
	assert.Greater(t, agreed, 1500)
}

func TestEveryOrderIsEquallyLikely(t *testing.T) {
	const draws, orders = 24_000, 24
	long := raggedPanel(1, 10)[0]
	short := keep(long, func(bar int) bool { return bar%2 == 0 })
	for _, series := range [][]*market.Series{{short}, {short, long}} {
		buffer, counts := whole(series, everything), map[[4]float64]float64{}
		for b := range draws {
			counts[[4]float64(buffer.Shuffle(b)[0].Extra[1:])]++
		}
		chiSquare := 0.0
		for _, count := range counts {
			chiSquare += (count - draws/orders) * (count - draws/orders) / (draws / orders)
		}
		assert.Len(t, counts, orders)
		assert.Less(t, chiSquare, 49.7, "the 0.1% point")
	}
}

func TestTiesStayTies(t *testing.T) {
	o := synth.DefaultMinute()
	o.Edge, o.Days = synth.Bounce, 10
	ties := func(s *market.Series) (closes, bodies int) {
		for i := 1; i < s.Len(); i++ {
			if s.Close[i] == s.Close[i-1] {
				closes++
			}
			if s.Close[i] == s.Open[i] {
				bodies++
			}
		}
		return closes, bodies
	}
	series := synth.Minute(o)
	assert.Equal(t, fmt.Sprint(ties(series[0])), fmt.Sprint(ties(whole(series, everything).Shuffle(0)[0])))
}

func TestAShuffleDependsOnlyOnTheSeedAndItsNumber(t *testing.T) {
	series := raggedPanel(8, 60)
	want := whole(series, everything).Shuffle(5)
	used := whole(series, everything)
	assert.NotEqual(t, want, used.Shuffle(4))
	assert.Equal(t, want, used.Shuffle(5))
	assert.NotEqual(t, want, New(series, market.Earliest, market.Latest, everything, 2).NewBuffer().Shuffle(5))
	assert.Equal(t, raggedPanel(8, 60), series, "the real market is untouched")
	assert.Zero(t, testing.AllocsPerRun(5, func() { used.Shuffle(5) }))

	for _, columns := range []Columns{{}, {Open: true}, {Volume: true}, {Open: true, Volume: true}} {
		assert.Equal(t, project(want[3], columns), *whole(series, columns).Shuffle(5)[3])
	}
	slices.Reverse(series)
	assert.Equal(t, want[7], whole(series, everything).Shuffle(5)[0])
}

func TestSeriesWithLittleToShuffle(t *testing.T) {
	s := raggedPanel(1, 10)[0]
	bare := &market.Series{Symbol: "BARE", Clock: s.Clock, Close: s.Close}
	series := []*market.Series{keep(s, all).Slice(0, 0), s.Slice(0, 1), bare}
	got := whole(series, everything).Shuffle(0)
	assert.Equal(t, series[:2], got[:2])
	assert.Nil(t, got[2].Open)
	assert.InEpsilon(t, s.Close[9], got[2].Close[9], 1e-12)
	assert.Equal(t, series, New(series, s.Date(9)+1, market.Latest, everything, 1).NewBuffer().Shuffle(0))
	assert.Empty(t, whole(nil, everything).Shuffle(0))
}

func BenchmarkShuffle(b *testing.B) {
	for _, c := range []struct {
		name    string
		series  []*market.Series
		columns Columns
	}{
		{"300k minutes", minutes(1, 770), Columns{Open: true, Volume: true}},
		{"8x300k minutes", minutes(8, 770), Columns{Open: true, Volume: true}},
		{"600x1600 days", raggedPanel(600, 1600), Columns{Open: true}},
	} {
		b.Run(c.name+"/prepare", func(b *testing.B) {
			for b.Loop() {
				whole(c.series, c.columns)
			}
		})
		b.Run(c.name+"/shuffle", func(b *testing.B) {
			buffer := whole(c.series, c.columns)
			for number := 0; b.Loop(); number++ {
				buffer.Shuffle(number)
			}
		})
	}
}
