//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// HasAVX2 and HasAVX512 say which assembly may run. Each stands for the other extensions of its generation too.
var (
	HasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT && cpu.X86.HasPCLMULQDQ
	HasAVX512 = HasAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512CD && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL &&
		cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2
)
