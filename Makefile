VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LDFLAGS := -s -w -X github.com/restamp/restamp/internal/cli.version=$(VERSION)
GO_BUILD_FLAGS := -trimpath -ldflags '$(LDFLAGS)'
MODULES := . $(patsubst %/go.mod,%,$(wildcard plugins/*/go.mod))

GOLANGCI_VERSION := v2.15.0
GOLANGCI := $(CURDIR)/bin/golangci-lint-$(GOLANGCI_VERSION)

.PHONY: build install test lint bench

build:
	CGO_ENABLED=0 go build $(GO_BUILD_FLAGS) -o bin/restamp ./cmd/restamp

install:
	CGO_ENABLED=0 go install $(GO_BUILD_FLAGS) ./cmd/restamp

# TESTFLAGS=-race adds the race detector.
test:
	@set -e; for module in $(MODULES); do (cd $$module && go test $(TESTFLAGS) ./...); done

lint: $(GOLANGCI)
	@set -e; for module in $(MODULES); do (cd $$module && $(GOLANGCI) run ./... && go mod tidy -diff); done

$(GOLANGCI):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv bin/golangci-lint $@

bench: build
	go run ./bench -restamp bin/restamp
