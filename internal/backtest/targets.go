package backtest

import (
	"cmp"
	"fmt"
	"math"

	"qtrade/internal/portfolio"
	"qtrade/internal/qlearn"
)

// Order asks for a symbol to be a share of equity, negative for a short, at the fill of a step's decision.
type Order struct {
	Step, Symbol int32
	Weight       float64
}

// everySymbol marks an Order that makes 0 the target of all that is held or waiting.
const everySymbol = -1

// Targets takes a strategy's decisions. Setting a weight trades to it at the fill, even if it is the same as the last.
// The run's own limits, such as --long-only, apply to every strategy here.
type Targets struct {
	view   *View
	limits portfolio.Limits
	// weightLimits is limits, but none for a weight within a sub-account, whose share is what is limited.
	weightLimits portfolio.Limits
	today        *dayOrders
	// log is nil if the strategy reports its own decisions, or nobody asks.
	log *orderLog
	err error
}

// dayOrders is all that a strategy has asked for on one day.
type dayOrders struct {
	orders []Order
	// allocations lists the sub-accounts that have a share of the equity at the close.
	allocations []Order
}

// appendOrder fills the order in where it lies, which is much quicker than copying it there.
func appendOrder(orders []Order, step, symbol int32, weight float64) []Order {
	orders = append(orders, Order{})
	order := &orders[len(orders)-1]
	order.Step = step
	order.Symbol = symbol
	order.Weight = weight
	return orders
}

// ask has a strategy decide on the view as it stands.
func (t *Targets) ask(strategy Strategy) error {
	err := strategy.Decide(t.view, t)
	if t.log != nil {
		t.log.addExits(t.view)
	}
	return cmp.Or(err, t.err)
}

// Set makes a symbol a share of equity: negative for a short.
func (t *Targets) Set(symbol int, weight float64) { t.SetAt(t.view.Last, symbol, weight) }

// Clear begins a whole portfolio: every symbol that is not Set after it is closed.
func (t *Targets) Clear() { t.ClearAt(t.view.Last) }

// SetAt is Set for the decision of an earlier step, whose fill must not have been before today.
// Steps must come in order. It is for a strategy that takes WholeDays.
func (t *Targets) SetAt(step, symbol int, weight float64) {
	if !isFinite(weight) {
		t.refuse(symbol, weight)
		return
	}
	weight = t.weightLimits.Apply(weight)
	t.today.orders = appendOrder(t.today.orders, int32(step), int32(symbol), weight)
	if t.log != nil {
		t.log.add(t.view, step, symbol, weight)
	}
}

// SetEachAt is SetAt for the symbol and weight of each of some orders, and is quicker for many.
func (t *Targets) SetEachAt(step int, orders []Order) {
	first, limits := len(t.today.orders), t.weightLimits
	t.today.orders = append(t.today.orders, orders...)
	placed := t.today.orders[first:]
	for i := range placed {
		order := &placed[i]
		if !isFinite(order.Weight) {
			t.refuse(int(order.Symbol), order.Weight)
			return
		}
		order.Step = int32(step)
		order.Weight = limits.Apply(order.Weight)
	}
	for i := 0; t.log != nil && i < len(placed); i++ {
		t.log.add(t.view, step, int(placed[i].Symbol), placed[i].Weight)
	}
}

func isFinite(weight float64) bool { return weight >= -math.MaxFloat64 && weight <= math.MaxFloat64 }

func (t *Targets) refuse(symbol int, weight float64) {
	t.err = fmt.Errorf("the weight of %s on %v is %v", t.view.market.Series[symbol].Symbol, t.view.Date(), weight)
}

// ClearAt is Clear for the decision of an earlier step.
func (t *Targets) ClearAt(step int) {
	t.today.orders = appendOrder(t.today.orders, int32(step), everySymbol, 0)
	if t.log != nil {
		t.log.clear(t.view, step)
	}
}

// Allocate gives a symbol's sub-account a share of the equity that can be traded at today's close.
// One that gets none gives its cash back once it holds nothing.
func (t *Targets) Allocate(symbol int, share float64) {
	t.today.allocations = appendOrder(t.today.allocations, 0, int32(symbol), t.limits.Apply(share))
}

// ShareOfEquity returns what a weight at some price comes to, within the run's limits.
// Under --shares that is a share of the starting capital, since no decision knows the equity.
func (r *Run) ShareOfEquity(weight, price float64) float64 {
	weight = r.Limits().Apply(weight)
	if r.Shares.Given && weight != 0 {
		return weight * r.Shares.Value * price / r.Capital
	}
	return weight
}

// orderLog reports the orders of a strategy that has no agent as its decisions, and keeps those that stand.
type orderLog struct {
	record   func(*Decision)
	decision Decision
	standing []Target
	result   *Result
	// cleared has the symbols that were wanted before the whole portfolio that began at the step clearedAt.
	cleared   []int
	clearedAt int
}

func (l *orderLog) add(view *View, step, symbol int, weight float64) {
	m := view.market
	// What was dated on a day with no bars is known only from the next.
	step = max(step, view.First)
	series, action := m.Series[symbol], qlearn.ActionOf(weight)
	target := Target{At: Moment{&m.Timeline.Clock, step}, Symbol: series.Symbol, Action: action, Weight: weight}
	target.Close = math.NaN()
	if row, _ := m.Timeline.Row(symbol, step); row >= 0 {
		target.Close = series.Close[row]
	}
	target.Weight = view.run.ShareOfEquity(weight, target.Close)
	l.standing[symbol] = target
	l.result.Decided = view.Date()
	if l.record != nil {
		l.decision = Decision{
			At: target.At, Symbol: series.Symbol, Q: NoValues,
			Action: action, Position: float64(action.Side()), Target: target.Weight, ForwardReturn: math.NaN(),
		}
		l.record(&l.decision)
	}
}

// addExits reports a weight of 0 for each symbol that a whole portfolio has left out.
func (l *orderLog) addExits(view *View) {
	for _, symbol := range l.cleared {
		if l.standing[symbol].Symbol == "" {
			l.add(view, l.clearedAt, symbol, 0)
		}
	}
	l.cleared = l.cleared[:0]
}

func (l *orderLog) clear(view *View, step int) {
	l.addExits(view)
	l.clearedAt = step
	for symbol := range l.standing {
		if l.standing[symbol].Weight != 0 {
			l.cleared = append(l.cleared, symbol)
		}
	}
	clear(l.standing)
	l.result.Decided = view.Date()
}

func (l *orderLog) finish() {
	for _, target := range l.standing {
		if target.Weight != 0 {
			l.result.Targets = append(l.result.Targets, target)
		}
	}
}
