//go:build !amd64 || purego

package qlearn

func (k *tanhKernel) evaluate(row []float32, position float32) { k.evaluatePortably(row, position) }

func (k *tanhKernel) update() { k.updatePortably() }
