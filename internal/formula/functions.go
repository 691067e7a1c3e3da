package formula

import (
	"fmt"
	"math"
	"strings"

	"qtrade/internal/metrics"
)

// function is one entry of the language.
type function struct {
	// usage begins with the name.
	usage, help string
	// build reads the arguments and makes the node.
	build func(c *call) *node
}

// functions lists the language, in the order of its help.
var functions = []function{
	{"abs(x)", "the size of x", ofOneValue(math.Abs)},
	{"sign(x)", "-1, 0 or 1", buildSign},
	{"log(x)", "the natural logarithm", ofOneValue(metrics.Log)},
	{"sqrt(x)", "the square root", ofOneValue(math.Sqrt)},
	{"min(a, b)", "the smaller; lowest is the one over bars", ofTwoValues(smaller)},
	{"max(a, b)", "the larger; highest is the one over bars", ofTwoValues(larger)},
	{"clip(x, low, high)", "x, kept between low and high", buildClip},
	{"where(test, a, b)", "a where the test is true, and b where it is false", buildWhere},
	{"cut(x, edges...)", "how many of the edges are at or below x", buildCut},

	{"lag(x, n)", "x as it was n bars ago; n is 1 if left out", buildLag},
	{"diff(x, n)", "x - lag(x, n)", overLag(differences)},
	{"ret(x, n)", "x / lag(x, n) - 1", overLag(returns)},
	{"sum(x, n)", "the sum of the last n values", overWindow(1, sums)},
	{"sma(x, n)", "their mean", overWindow(1, means)},
	{"std(x, n)", "their standard deviation, with n - 1 degrees of freedom", overWindow(2, deviations)},
	{"zscore(x, n)", "(x - sma(x, n)) / std(x, n)", overWindow(2, zscores)},
	{"highest(x, n)", "the largest of them", overWindow(1, highs)},
	{"lowest(x, n)", "the smallest of them", overWindow(1, lows)},
	{"tsrank(x, n)", "the rank of the latest among them, from 1/n to 1", overWindow(1, windowRanks)},
	{"corr(x, y, n)", "the correlation of x and y over n bars", overPairs(correlations)},
	{"beta(y, x, n)", "the slope of y on x over n bars", overPairs(slopes)},

	{"ema(x, n)", "the exponential mean, begun at the plain mean of n values", buildEMA},
	{"rsi(x, n)", "Wilder's relative strength index, from 0 to 100", buildRSI},
	{"percent_b(x, n)", "where x is between its Bollinger bands: 0 at the lower, 1 at the upper", buildPercentB},
	{"atr(n)", "Wilder's average true range", buildATR},
	{"macd(fast, slow)", "ema(fast) - ema(slow)", buildMACD},

	{"rank(x, group)", "its rank among the symbols, over their number", acrossSymbols(across{rank, rankTile})},
	{"demean(x, group)", "x less the mean of the symbols", acrossSymbols(adjusting(demean))},
	{"scale(x, group)", "x over the sum of the symbols' sizes", acrossSymbols(adjusting(scale))},
	{`of("SYMBOL", x)`, "x for that symbol, at its latest bar", buildOf},
}

func (f *function) name() string {
	name, _, _ := strings.Cut(f.usage, "(")
	return name
}

func functionNames(functions []function) []string {
	names := make([]string, len(functions))
	for i := range functions {
		names[i] = functions[i].name()
	}
	return names
}

// FunctionHelp lists the functions, one to a line.
func FunctionHelp() string {
	var text strings.Builder
	for _, f := range functions {
		fmt.Fprintf(&text, "  %-20s%s\n", f.usage, f.help)
	}
	return text.String()
}
