package report

import (
	"slices"
	"strings"

	"qtrade/internal/settings"
)

// The columns of a row in release 0.1.0. They keep their places, so that a script may count columns.
const (
	releasedAgent   = "strategy agent alpha epsilon gamma "
	releasedTrading = "fill delay cost_bps borrow_bps capital periods_per_year from to hours tz "
	releasedFigures = `total_return annual_return volatility sharpe sortino max_drawdown calmar jensen_alpha beta
		turnover exposure fills ruined costs break_even_bps final_equity information_ratio
		gross_total_return gross_annual_return gross_volatility gross_sharpe gross_sortino gross_max_drawdown
		gross_calmar gross_jensen_alpha gross_beta gross_turnover gross_exposure gross_fills gross_ruined
		benchmark_total_return benchmark_annual_return benchmark_volatility benchmark_sharpe benchmark_sortino
		benchmark_max_drawdown benchmark_calmar`
)

var releasedColumns = map[settings.Strategy]string{
	settings.MeanRev: releasedAgent + "update reward freeze update_by quantile gross sizing rebalance rank_by hold " +
		releasedTrading + "adjusted seed " + releasedFigures,
	settings.Technical: releasedAgent + "update freeze lookback flat_overnight " +
		releasedTrading + "resample adjusted seed " + releasedFigures,
	settings.MultiAgent: releasedAgent + "update freeze lookback flat_overnight window " +
		releasedTrading + "resample adjusted seed " + releasedFigures,
	settings.OrderBook: releasedAgent + `reward freeze levels features lambda actions batch episodes horizon
		max_position unit latency walk_book exit max_gap train_fraction delay cost_bps from to hours tz resample seeds
		seed test_episodes test_pnl test_stderr test_gross_pnl test_gross_stderr test_break_even_bps test_volume
		test_fills test_holding_seconds test_max_position train_final_reward train_stderr baseline_episodes
		baseline_pnl baseline_stderr baseline_gross_pnl baseline_volume regression_pnl regression_stderr
		regression_gross_pnl foresight_pnl`,
}

// ReleasedHeader returns the columns that a strategy's rows had in release 0.1.0, which are none for a later strategy.
func ReleasedHeader(strategy settings.Strategy) []string {
	return strings.Fields(releasedColumns[strategy])
}

// placesOf puts each of some columns in its released place, or else after all of those, in the order given.
func placesOf(strategy settings.Strategy, columns []string) (places []int, width int) {
	released := ReleasedHeader(strategy)
	width = len(released)
	for _, column := range columns {
		place := slices.Index(released, column)
		if place < 0 {
			place = width
			width++
		}
		places = append(places, place)
	}
	return places, width
}

// laterColumnsLast moves the columns that a strategy's rows have gained since the release to the end of some records.
// In those, a run's row has the columns from start to end, and a command's own columns follow it.
func laterColumnsLast(records [][]string, strategy settings.Strategy, start, end int) [][]string {
	later := start + len(ReleasedHeader(strategy))
	for i, record := range records {
		records[i] = slices.Concat(record[:later], record[end:], record[later:end])
	}
	return records
}
