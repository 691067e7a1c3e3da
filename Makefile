.PHONY: build test lint install charts

export CGO_ENABLED ?= 0

WEB = internal/report/page/web

build:
	go build -trimpath -o bin/ ./cmd/qtrade

install:
	go install -trimpath ./cmd/qtrade

# Set QTRADE_DATA to a folder of real market data to run the tests that need it.
test: CGO_ENABLED =
test:
	go test $(TESTFLAGS) ./...

lint: $(WEB)/node_modules
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet ./...
	golangci-lint run ./...
	shellcheck .ci/run scripts/*
	cd $(WEB) && npm run -s lint

# Rebuilds the pages' chart library from the version that package.json pins.
charts: $(WEB)/node_modules
	cd $(WEB) && npm run -s build

$(WEB)/node_modules: $(WEB)/package-lock.json
	cd $(WEB) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
