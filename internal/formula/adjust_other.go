//go:build !amd64 || purego

package formula

func adjustTile([]tileRow, func(totals) adjustment) bool { return false }
