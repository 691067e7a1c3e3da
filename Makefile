.PHONY: build test lint install charts dist check-dist bench bench-peers

export CGO_ENABLED ?= 0

WEB = internal/report/page/web
PEERS = bench/peers/python
CACHE = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)
PEERS_ENV ?= $(CACHE)/qtrade-bench/env
# Where .ci/run puts ruff and mypy, with the packages whose types mypy reads.
PYTHON_TOOLS ?= $(CACHE)/qtrade-ci/python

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
	cd $(PEERS) && PATH="$(PYTHON_TOOLS)/bin:$$PATH" && ruff check -q && ruff format -q --diff && mypy .

dist:
	rm -rf dist
	scripts/dist dist

# Tries the ways to install, and holds the portable code and other processors' builds to the usual build's results.
check-dist:
	GOOS=windows GOARCH=amd64 go vet -trimpath ./...
	GOOS=darwin GOARCH=arm64 go vet -trimpath ./...
	scripts/check-install
	go test -trimpath -tags purego $$(git grep -l '^//go:build.*purego' -- '*.go' | xargs dirname | sort -u | sed 's|^|./|')
	scripts/check-builds

# docs/speed.md lists the BENCHFLAGS of both.
bench: build
	@go run ./bench/speed $(BENCHFLAGS)

bench-peers: build $(PEERS_ENV)/bin/python
	@go run ./bench/peers -python "$(abspath $(PEERS_ENV))/bin/python" $(BENCHFLAGS)

$(PEERS_ENV)/bin/python:
	micromamba create -qy -p "$(abspath $(PEERS_ENV))" -f $(PEERS)/environment.yml

# Rebuilds the pages' chart library from the version that package.json pins.
charts: $(WEB)/node_modules
	cd $(WEB) && npm run -s build

$(WEB)/node_modules: $(WEB)/package-lock.json
	cd $(WEB) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
