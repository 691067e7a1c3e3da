package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/backtest/orderbook"
	"qtrade/internal/market"
	"qtrade/internal/market/load"
	"qtrade/internal/metrics"
	"qtrade/internal/settings"
)

// Signal is the positions that a saved agent wants for the next fill.
type Signal struct {
	Schema   int               `json:"schema"`
	Strategy settings.Strategy `json:"strategy"`
	Config   settings.Settings `json:"config"`
	Warnings []string          `json:"warnings"`
	// Decided is the date of the decision.
	// Due says that it is the last bar's, and not an earlier one that still stands.
	Decided market.Date `json:"decided"`
	Due     bool        `json:"due"`
	// Positions is ordered by symbol. A symbol that it lacks is not to be held.
	Positions []Target `json:"positions"`
	// Values is the order-book agent's Q when flat.
	Values *orderbook.Values `json:"values,omitempty"`
	// Equity is that of a real account, if one was described, and Orders then takes it to the positions.
	Equity *metrics.Figure `json:"equity,omitempty"`
	Orders []Order         `json:"orders,omitzero"`

	// Agent is kept with SignalRequest.Keep.
	Agent      *Agent     `json:"-"`
	Provenance Provenance `json:"-"`
}

// Target is one position. A short has a negative weight and size.
type Target struct {
	Timestamp string `json:"timestamp"`
	Symbol    string `json:"symbol"`
	Action    string `json:"action"`
	// Weight is the share of equity, which a book has none of. Shares is its size at Price, the last close or mid.
	Weight metrics.Figure `json:"weight"`
	Shares metrics.Figure `json:"shares"`
	Price  metrics.Figure `json:"price"`
}

// SignalRequest asks what a saved agent, Start, wants at the last bar of the data.
type SignalRequest struct {
	Request
	// Ran describes the data of its saved run.
	Ran About
	// Now makes that bar a decision whatever the schedule says, and AllowMissing even if many symbols lack it.
	Now, AllowMissing bool
	// Holidays is the path of a list of closures, or empty.
	Holidays string
	// Account, if not nil, asks for orders.
	Account *RealAccount
	// Keep asks for the agent as it stands after the new bars.
	Keep bool
}

// AskSignal catches a saved agent up on new bars.
func AskSignal(ctx context.Context, request SignalRequest, env Env) (*Signal, error) {
	l, err := newLoader(request.Inputs, request.Grid, env)
	if err != nil {
		return nil, err
	}
	l.continues = true
	signal := &Signal{Schema: Schema, Strategy: l.first.Strategy, Config: l.first, Positions: []Target{}}
	switch {
	case signal.Strategy.Is(settings.OnBars):
		err = signal.onBars(ctx, l, &request)
	case request.Account != nil || request.Keep || request.AllowMissing || request.Holidays != "":
		err = settings.Usagef("--holdings, --cash, --out, --holidays and --allow-missing are for strategies on bars")
	default:
		err = signal.onBook(ctx, l, request.Start)
	}
	signal.Warnings = append(append([]string{}, l.Warnings...), signal.Warnings...)
	signal.Provenance = l.Provenance
	return signal, err
}

func (s *Signal) onBook(ctx context.Context, l *loader, agent *Agent) error {
	book, err := l.book(ctx)
	if err != nil {
		return err
	}
	s.Config.From, s.Config.To = market.Earliest, market.Latest
	wanted, err := orderbook.NewMarket(book).Signal(&s.Config, agent.Book)
	if err != nil {
		return err
	}
	action := "hold"
	if wanted.Position > 0 {
		action = "buy"
	} else if wanted.Position < 0 {
		action = "sell"
	}
	s.Decided = book.Date(book.Len() - 1)
	s.Due = true
	s.Values = &wanted.Values
	s.Positions = []Target{{
		Timestamp: wanted.Timestamp, Symbol: wanted.Symbol, Action: action, Weight: metrics.Undefined(),
		Shares: metrics.Figure(wanted.Position), Price: metrics.Figure(wanted.Mid),
	}}
	if wanted.Undefined {
		s.Warnings = append(s.Warnings, "--state is undefined at the last snapshot, so the agent wants nothing there")
	}
	if wanted.Orders != nil {
		s.Positions = limitOrders(wanted)
	}
	return nil
}

func (s *Signal) onBars(ctx context.Context, l *loader, request *SignalRequest) error {
	agent := request.Start
	ran := &request.Ran
	if agent.CaughtUp != nil {
		ran.To = *agent.CaughtUp
	}
	l.alsoWant = load.Price | load.DollarVolume
	data, err := l.bars(ctx)
	if err != nil {
		return err
	}
	if !s.Strategy.Is(settings.ManySymbols) {
		data.Series = s.seriesOf(ran.Symbol, data.Series)
	}
	if err := cmp.Or(checkNewBars(&data, ran), checkSeams(&data, agent.Checkpoint.Tail, ran.To)); err != nil {
		return err
	}
	s.Warnings = append(s.Warnings, lastBarWarnings(data.Series)...)
	options := backtest.SignalOptions{Now: request.Now, AllowMissing: request.AllowMissing, Keep: request.Keep}
	if request.Holidays != "" {
		if options.Holidays, err = readSide(l, "holidays: ", request.Holidays, load.Holidays); err != nil {
			return err
		}
	}
	saved := backtest.Saved{
		Settings: s.Config, Start: agent.Began, Model: agent.Bars, Checkpoint: agent.Checkpoint, First: ran.From,
	}
	wanted, err := saved.Signal(ctx, data, options)
	if err != nil {
		return err
	}
	s.setPositions(wanted, &data)
	if request.Keep {
		s.Agent = agent.caughtUp(wanted, s.Config.Learns())
	}
	if request.Account == nil {
		return nil
	}
	prices := lastPrices{}
	for _, series := range slices.Concat(agent.Checkpoint.Tail, data.Series) {
		prices[series.Symbol] = series.Prices()[series.Len()-1]
	}
	return s.setOrders(l, request.Account, prices)
}

func (s *Signal) setPositions(wanted *backtest.Signal, data *backtest.Data) {
	s.Decided = wanted.Decided
	s.Due = wanted.Due
	s.Warnings = append(s.Warnings, wanted.Warnings...)
	for _, t := range wanted.Targets {
		price := t.Close
		// A real share costs the price as written, which differs if a later split or dividend has been allowed for.
		if symbol, found := data.Find(t.Symbol); found && !s.Config.Shares.Given {
			series := data.Series[symbol]
			price = series.Prices()[series.Len()-1]
		}
		s.Positions = append(s.Positions, Target{
			Timestamp: t.At.String(), Symbol: t.Symbol, Action: t.Action.String(), Weight: metrics.Figure(t.Weight),
			Shares: metrics.Figure(t.Weight * s.Config.Capital / price), Price: metrics.Figure(price),
		})
	}
}

// caughtUp returns the agent as a signal has left it.
func (a *Agent) caughtUp(signal *backtest.Signal, learned bool) *Agent {
	later := *a
	later.Bars = signal.Model
	later.Checkpoint = signal.Checkpoint
	later.CaughtUp = &signal.Last
	if last := len(a.Trained) - 1; learned && last >= 0 {
		later.Trained = slices.Clone(a.Trained)
		later.Trained[last].To = max(a.Trained[last].To, signal.Last.Start())
	}
	return &later
}

// seriesOf picks the one symbol that an agent trades. A lone series is taken for it,
// since new bars often come in a file of another name.
func (s *Signal) seriesOf(symbol string, series []*market.Series) []*market.Series {
	if i := slices.IndexFunc(series, func(s *market.Series) bool { return s.Symbol == symbol }); i >= 0 {
		return series[i : i+1]
	}
	if len(series) == 1 {
		s.Warnings = append(s.Warnings,
			fmt.Sprintf("the bars of %s are taken to be those of %s, which the agent trades", series[0].Symbol, symbol))
		series[0].Symbol = symbol
	}
	return series
}

// checkNewBars refuses bars of another size, and possible splits among those that the agent will learn from.
func checkNewBars(data *backtest.Data, ran *About) error {
	longest := slices.MaxFunc(data.Series, func(a, b *market.Series) int { return a.Len() - b.Len() })
	// Thin trading spreads bars out, so only a step far from the saved run's is another size of bar.
	learned, err := settings.ParseDuration(ran.Step)
	if step := longest.Step(); err == nil && longest.Len() > 20 && (step >= 5*learned || learned >= 5*step) {
		return fmt.Errorf("the agent learned on bars of %s, and these are %s apart", ran.Step, market.FormatStep(step))
	}
	known := ran.From
	if slices.ContainsFunc(data.Series, func(s *market.Series) bool { return s.Date(s.Len()-1) > ran.To }) {
		known = ran.To
	}
	return load.JumpError(data.Series, func(symbol string, date market.Date) bool {
		return date > known && data.Members.Of(symbol).Contain(date)
	})
}

// checkSeams refuses new bars that begin after a symbol's saved ones, and far from their last price.
// No adjustment can be told from the two files alone, but one shared bar settles it.
func checkSeams(data *backtest.Data, tail []*market.Series, end market.Date) error {
	saved := map[string]*market.Series{}
	for _, old := range tail {
		if old != nil && old.Len() > 0 && len(old.Close) == old.Len() && old.Date(old.Len()-1) == end {
			saved[old.Symbol] = old
		}
	}
	for _, s := range data.Series {
		old := saved[s.Symbol]
		if old == nil || s.Time[0] <= old.Time[old.Len()-1] || !data.Members.Of(s.Symbol).Contain(s.Date(0)) {
			continue
		}
		if before, after := old.Close[old.Len()-1], s.Firsts()[0]; market.MayBeSplit(before, after) {
			return fmt.Errorf("%s ended the saved run at %g and begins the new bars at %g, "+
				"which may be a split or another stock: give data that reaches back to %v",
				s.Symbol, before, after, end)
		}
	}
	return nil
}
