.PHONY: build test lint install

export CGO_ENABLED ?= 0

build:
	go build -trimpath -o bin/ ./cmd/qtrade

install:
	go install -trimpath ./cmd/qtrade

# Set QTRADE_DATA to a folder of real market data to run the tests that need it.
test: CGO_ENABLED =
test:
	go test $(TESTFLAGS) ./...

lint:
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet ./...
	golangci-lint run ./...
	shellcheck .ci/run scripts/*
