//go:build !unix

package rig

import "os"

func peakBytes(*os.ProcessState) int64 { return 0 }

func forgetOwnPeak() {}
