//go:build !linux

package table

func adviseHuge([]byte) {}

func dropPages([]byte) {}
