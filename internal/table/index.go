package table

// indexSlack is how many entries past the last delimiter an indexer may scribble on.
const indexSlack = 16

// indexState is an indexer's progress.
type indexState struct {
	// found counts the delimiters written; newlines counts all line ends, quoted or not.
	found, newlines int
	// quoted is all ones inside quotes, and otherwise 0.
	quoted uint64
}

// indexPortable appends to bounds the position of each separator and line end of text[from:to]
// that is outside quotes. It defines what the vector version must do.
func indexPortable(bounds []int32, text []byte, from, to int, separator byte, s *indexState) {
	found, quoted := s.found, s.quoted
	for i, b := range text[from:to] {
		switch b {
		case '"':
			quoted = ^quoted
		case '\n':
			s.newlines++
			fallthrough
		case separator:
			bounds[found] = int32(from + i)
			found += int(^quoted & 1)
		}
	}
	s.found, s.quoted = found, quoted
}
