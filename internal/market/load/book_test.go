package load

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/market"
)

func level(bid, bidSize, ask, askSize float64) market.Level {
	return market.Level{BidPrice: bid, BidSize: bidSize, AskPrice: ask, AskSize: askSize}
}

func TestUnsoundSnapshotsAreLeftOutAndCounted(t *testing.T) {
	book, origin := mustBook(t, file(t, bookHeader+
		"1704153600,99,1,100,1,98,1,101,1\n"+
		"1704153601,101,1,100,1,98,1,102,1\n"+ // crossed
		"1704153602,100,1,100,1,98,1,101,1\n"+ // locked
		"1704153603,97,1,100,1,98,1,101,1\n"+ // out of order
		"1704153604,,,100,1,,,101,1\n"+
		"1704153605,99,0,100,1,98,2,,\n"), Options{})
	assert.Equal(t, []market.Level{level(99, 1, 100, 1), level(98, 1, 101, 1), level(98, 2, 100, 1), level(98, 0, 100, 0)}, book.Levels)
	assert.Equal(t, []int{3, 1, 1}, []int{book.Crossed, book.OneSided, book.Shallow})
	assert.Len(t, origin.Warnings, 3)
}

func TestVendorsMarksForAnEmptyLevel(t *testing.T) {
	want := []market.Level{level(99, 1, 100, 2), level(99, 0, 100, 0)}
	const stem = "X_2024-03-12_34200000_57600000_"
	dir := folder(t, files{stem + "message_2.csv": "34200.5,1,1,1,990000,1\n", stem + "orderbook_2.csv": "1000000,2,990000,1,9999999999,0,-9999999999,0\n"})
	for _, path := range []string{"", stem + "message_2.csv", stem + "orderbook_2.csv"} {
		book, _ := mustBook(t, []string{filepath.Join(dir[0], path)}, Options{})
		assert.Equal(t, want, book.Levels)
		assert.Equal(t, "2024-03-12T09:30:00.5", book.Stamp(0))
	}
	book, _ := mustBook(t, file(t, "ts_recv,ts_event,rtype,bid_px_00,ask_px_00,bid_sz_00,ask_sz_00,bid_px_01,ask_px_01,bid_sz_01,ask_sz_01\n"+
		"1704153600000000000,1,10,99000000000,100000000000,1,2,9223372036854775807,9223372036854775807,0,0\n"), Options{})
	assert.Equal(t, want, book.Levels)

	_, _, err := Book(t.Context(), folder(t, files{stem + "orderbook_1.csv": "2,1,1,1\n"}), Options{})
	assert.ErrorContains(t, err, "needs "+stem+"message_1.csv beside it")
	_, _, err = Book(t.Context(), folder(t, files{stem + "orderbook_1.csv": "2,1,1,1\n2,1,1,1\n", stem + "message_1.csv": "34200.5,1,1,1,1,1\n"}), Options{})
	assert.ErrorContains(t, err, "a LOBSTER book has one for each message")
}

func TestBooksOfSeveralFiles(t *testing.T) {
	row := func(second, bid int) string {
		return fmt.Sprintf("%d,%d,1,%d,1,%d,1,%d,1\n", 1704153600+second, bid, bid+1, bid-1, bid+2)
	}
	book, origin := mustBook(t, folder(t, files{"a.csv": bookHeader + row(1, 101) + row(2, 102), "b.csv": bookHeader + row(0, 100) + row(1, 101)}), Options{Depth: 1})
	assert.Equal(t, []market.Level{level(100, 1, 101, 1), level(101, 1, 102, 1), level(102, 1, 103, 1)}, book.Levels)
	assert.Equal(t, []string{string(warnDuplicate) + ": 1"}, origin.Warnings)

	_, origin = mustBook(t, folder(t, files{"a.csv": bookHeader + row(0, 100) + row(2, 100), "b.csv": bookHeader + row(1, 105)}), Options{})
	assert.Equal(t, []string{string(warnMixedBooks) + ": 1"}, origin.Warnings)

	two := folder(t, files{"BTC.csv": bookHeader + row(0, 9000), "ETH.csv": bookHeader + row(1, 300)})
	_, _, err := Book(t.Context(), two, Options{})
	assert.ErrorContains(t, err, "choose one with --symbol")
	book, _ = mustBook(t, two, Options{Symbols: []string{"ETH"}})
	assert.Equal(t, 300.5, book.Mid(0))
}

func TestAResampledBookIsStampedNoEarlierThanItWasKnown(t *testing.T) {
	book, _ := mustBook(t, file(t, "time,bid,bid_size,ask,ask_size\n1704153600.2,1,1,9,1\n1704153601,2,1,9,1\n1704153601.1,3,1,9,1\n"), Options{Resample: time.Second})
	assert.Equal(t, []string{"2024-01-02T00:00:01Z", "2024-01-02T00:00:02Z"}, stamps(book.Clock))
	assert.Equal(t, []market.Level{level(2, 1, 9, 1), level(3, 1, 9, 1)}, book.Levels)
}

const updatesHeader = "timestamp,is_snapshot,side,price,amount\n"

func TestReplayStartsAtAFullBookAndAfreshAtEach(t *testing.T) {
	book, origin := mustBook(t, file(t, updatesHeader+"1704153600,false,bid,1,1\n1704153600,false,ask,50,1\n"+
		"1704153601,true,bid,9,1\n1704153601,true,ask,10,1\n1704153602,false,bid,9,2\n1704153603,true,bid,5,1\n1704153603,true,ask,6,1\n"), Options{})
	assert.Equal(t, []market.Level{level(9, 1, 10, 1), level(9, 2, 10, 1), level(5, 1, 6, 1)}, book.Levels)
	assert.Equal(t, []string{string(warnNoSnapshot) + ": 2"}, origin.Warnings)
}

func TestReplayAgreesWithAMapOfPrices(t *testing.T) {
	const depth = 3
	random, sizes := rand.New(rand.NewPCG(5, 6)), map[float64]float64{}
	var updates, snapshots strings.Builder
	set := func(millis int, price, size float64) {
		side := map[bool]string{true: "bid", false: "ask"}[price < 100]
		fmt.Fprintf(&updates, "%d,%t,%s,%v,%v\n", 1704153600000+millis, millis == 0, side, price, size)
		if sizes[price] = size; size == 0 {
			delete(sizes, price)
		}
	}
	for i := range depth {
		set(0, float64(50+i), 1)
		set(0, float64(150+i), 1)
	}
	snapshots.WriteString(strings.TrimSuffix(bookHeader, "\n") + ",bid_price_3,bid_size_3,ask_price_3,ask_size_3\n")
	for millis := 0; millis < 60_000; millis += 1 + random.IntN(400) {
		for n := 1 + random.IntN(4); n > 0 && millis > 0; n-- {
			set(millis, 90.5+float64(random.IntN(20)), float64(random.IntN(3)))
		}
		prices := slices.Sorted(maps.Keys(sizes))
		ask, _ := slices.BinarySearchFunc(prices, 100, cmp.Compare)
		fmt.Fprint(&snapshots, 1704153600000+millis)
		for i := range depth {
			fmt.Fprintf(&snapshots, ",%v,%v,%v,%v", prices[ask-1-i], sizes[prices[ask-1-i]], prices[ask+i], sizes[prices[ask+i]])
		}
		snapshots.WriteString("\n")
	}
	for _, step := range []time.Duration{0, time.Second} {
		want, _ := mustBook(t, file(t, snapshots.String()), Options{Resample: step})
		got, _ := mustBook(t, file(t, updatesHeader+updates.String()), Options{Resample: step, Depth: depth})
		require.Greater(t, want.Len(), 50)
		assert.Equal(t, want, got)
	}
}
