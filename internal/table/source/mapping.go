package source

import (
	"errors"
	"runtime"
	"runtime/debug"
)

// GuardMapping turns the fault of touching a mapped file that has since shrunk into an error.
func GuardMapping(touch func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface {
			runtime.Error
			Addr() uintptr
		}:
			err = errors.New("the file changed while it was being read")
		default:
			panic(cause)
		}
	}()
	return touch()
}
