package cli

import (
	"context"
	"io"
)

// interruptible returns a reader whose reads end with the context, even if the other end stays silent.
func interruptible(ctx context.Context, r io.Reader) io.Reader { return &lazyPipe{ctx: ctx, source: r} }

type lazyPipe struct {
	ctx    context.Context
	source io.Reader
	pipe   *io.PipeReader
}

func (l *lazyPipe) Read(buffer []byte) (int, error) {
	if l.pipe == nil {
		var writer *io.PipeWriter
		l.pipe, writer = io.Pipe()
		context.AfterFunc(l.ctx, func() { writer.CloseWithError(l.ctx.Err()) })
		go func() {
			_, err := io.CopyBuffer(writer, struct{ io.Reader }{l.source}, make([]byte, 1<<20))
			writer.CloseWithError(err)
		}()
	}
	return l.pipe.Read(buffer)
}
