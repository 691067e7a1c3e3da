//go:build !linux

package table

func untouched(size int) []byte { return make([]byte, size) }

func populate([]byte) {}

func dropPages([]byte) {}
