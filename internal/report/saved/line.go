package saved

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"qtrade/internal/market/csvfile"
	"qtrade/internal/table/csvescape"
)

// line gathers the fields of CSV rows, each followed by a comma.
type line struct {
	text   []byte
	stamps csvfile.Stamper
	// speller has the numbers of the rows in hand, and next is the first of them not yet written.
	speller
	next int
}

// prepare takes the numbers of the rows that come next, in the order in which they are written.
func (l *line) prepare(numbers []float64) {
	l.spell(numbers)
	l.next = 0
}

// end puts the end of a row in place of its last comma.
func (l *line) end() { l.text[len(l.text)-1] = '\n' }

func (l *line) plain(field string) { l.text = append(append(l.text, field...), ',') }

// whole writes a small number, such as a state, with no branch on its length.
func (l *line) whole(n int) {
	table := fourDigits()
	if n <= 0 || n >= len(table) {
		l.text = append(strconv.AppendInt(l.text, int64(n), 10), ',')
		return
	}
	const zeros = 0x30303030
	leadingZeros := bits.TrailingZeros32(table[n]) / 8
	text := binary.LittleEndian.AppendUint32(l.text, (table[n]|zeros)>>(8*leadingZeros))
	l.text = append(text[:len(text)-leadingZeros], ',')
}

// symbol writes text from the user's file.
func (l *line) symbol(text string) {
	if isPlain(text) {
		l.plain(text)
		return
	}
	var quoted bytes.Buffer
	_ = csv.NewWriter(&quoted).WriteAll([][]string{{csvescape.Text(text)}}) // a buffer takes any write
	l.plain(strings.TrimSuffix(quoted.String(), "\n"))
}

// isPlain reports whether a text is like most symbols, which need neither quotes nor an escape.
func isPlain(text string) bool {
	for i := range len(text) {
		c := text[i]
		isAlphanumeric := 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z' || '0' <= c && c <= '9'
		if !isAlphanumeric && (i == 0 || c != '.' && c != '-' && c != '_') {
			return false
		}
	}
	return true
}

// numbers writes the next few of the numerals.
func (l *line) numbers(count int) {
	end := len(l.text)
	text := slices.Grow(l.text, count*(room+1))
	text = text[:cap(text)]
	numerals := l.numerals[l.next:][:count]
	for i := range numerals {
		n := &numerals[i]
		// A minus is always written, and then kept or overwritten: a branch on the sign could not be predicted.
		out := (*[room + 1]byte)(text[end:])
		out[0] = '-'
		minus := n.minus % 2
		*(*[16]byte)(out[minus:]) = [16]byte(n.text[:])
		*(*[16]byte)(out[minus+room-16:]) = [16]byte(n.text[room-16:])
		end += int(minus) + int(n.length)
	}
	l.next += count
	l.text = text[:end]
}

// opposite writes the last numeral again with the other sign. It must not be 0 or blank.
func (l *line) opposite() {
	l.next--
	l.numerals[l.next].minus ^= 1
	l.numbers(1)
}

// unit writes 1 or -1, with no branch on which.
func (l *line) unit(x float64) {
	minus := int(math.Float64bits(x) >> 63)
	end := len(l.text) + minus
	l.text = append(append(l.text, '-')[:end], "1,"...)
}
