//go:build !amd64 || purego

package table

func index(bounds []int32, text []byte, from, to int, separator byte, s *indexState) {
	indexPortable(bounds, text, from, to, separator, s)
}
