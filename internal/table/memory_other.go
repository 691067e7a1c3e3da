//go:build !linux

package table

func adviseHuge([]byte) {}

func populate([]byte) {}

func dropPages([]byte) {}
