package saved

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"qtrade/internal/backtest"
	"qtrade/internal/market/csvfile"
	"qtrade/internal/table/csvescape"
)

// line gathers the fields of CSV rows, each followed by a comma.
// Room is made once a row, so that a field is a few stores of fixed size, which may run past its end.
type line struct {
	buffer []byte
	length int
	stamps csvfile.Stamper
	// speller has the numbers of the rows in hand, and next is the first of them not yet written.
	speller
	next int
}

const (
	fieldRoom = 48
	// rowRoom holds the fields of any row, apart from those that plain writes.
	rowRoom = 16 * fieldRoom
)

func (l *line) text() []byte { return l.buffer[:l.length] }

// reserve makes room for a row, and so many bytes more.
func (l *line) reserve(more int) {
	if need := l.length + rowRoom + more; need > len(l.buffer) {
		l.buffer = append(l.buffer, make([]byte, need)...)
	}
}

// field returns the room for the next field.
func (l *line) field() *[fieldRoom]byte { return (*[fieldRoom]byte)(l.buffer[l.length:]) }

// prepare takes the numbers of the rows that come next, in the order in which they are written.
func (l *line) prepare(numbers []float64) {
	l.spell(numbers)
	l.next = 0
}

// end puts the end of a row in place of its last comma.
func (l *line) end() { l.buffer[l.length-1] = '\n' }

func (l *line) comma() {
	l.buffer[l.length] = ','
	l.length++
}

func (l *line) plain(field string) {
	l.reserve(len(field))
	l.length += copy(l.buffer[l.length:], field)
	l.comma()
}

func (l *line) moment(at backtest.Moment) {
	l.length += len(l.stamps.Append(l.field()[:0], at.Clock, at.Row))
	l.comma()
}

// word is a short text that is written often, with its commas.
type word struct {
	text   [16]byte
	length int
}

func newWord(text string) (w word) {
	w.length = copy(w.text[:], text)
	return w
}

func (l *line) word(w *word) {
	*(*[len(w.text)]byte)(l.field()[:]) = w.text
	l.length += w.length
}

// whole writes a small number, such as a state, with no branch on its length.
func (l *line) whole(n int) {
	table := fourDigits()
	if n <= 0 || n >= len(table) {
		l.length += len(strconv.AppendInt(l.field()[:0], int64(n), 10))
		l.comma()
		return
	}
	const zeros = 0x30303030
	leadingZeros := bits.TrailingZeros32(table[n]) / 8
	binary.LittleEndian.PutUint64(l.field()[:], (uint64(table[n])|zeros|','<<32)>>(8*leadingZeros))
	l.length += len("0000,") - leadingZeros
}

// symbol writes text from the user's file.
func (l *line) symbol(text string) {
	if len(text) < fieldRoom && copyPlain(l.field(), text) {
		l.length += len(text)
		l.comma()
		return
	}
	var quoted bytes.Buffer
	_ = csv.NewWriter(&quoted).WriteAll([][]string{{csvescape.Text(text)}}) // a buffer takes any write
	l.plain(strings.TrimSuffix(quoted.String(), "\n"))
}

// copyPlain copies a text for as long as it is like most symbols, which need neither quotes nor an escape.
// It reports whether that was all of it.
func copyPlain(out *[fieldRoom]byte, text string) bool {
	for i := range len(text) {
		c := text[i]
		isAlphanumeric := 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z' || '0' <= c && c <= '9'
		if !isAlphanumeric && (i == 0 || c != '.' && c != '-' && c != '_') {
			return false
		}
		out[i] = c
	}
	return true
}

// number writes the next of the numerals.
func (l *line) number() {
	n := &l.numerals[l.next]
	l.next++
	l.numeral(n, n.minus)
}

func (l *line) numeral(n *numeral, minus uint8) {
	// A minus is always written, and then kept or overwritten: a branch on the sign could not be predicted.
	out := l.field()
	out[0] = '-'
	*(*[16]byte)(out[minus%2:]) = [16]byte(n.text[:])
	*(*[16]byte)(out[minus%2+room-16:]) = [16]byte(n.text[room-16:])
	l.length += int(minus + n.length)
}

func (l *line) numbers(count int) {
	for range count {
		l.number()
	}
}

// opposite writes the last numeral again with the other sign. It must not be 0 or blank.
func (l *line) opposite() {
	n := &l.numerals[l.next-1]
	l.numeral(n, n.minus^1)
}

var units = [2]word{newWord("1,"), newWord("-1,")}

// unit writes 1 or -1, with no branch on which.
func (l *line) unit(x float64) { l.word(&units[math.Float64bits(x)>>63]) }
