//go:build !amd64 || purego

package metrics

func addInStep(groups []group, benchmark float64) { addPortably(groups, benchmark, true, true) }
