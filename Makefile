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

.PHONY: generate lint-js

# The reference page and the TypeScript declarations. A test fails if they are stale.
generate:
	go test ./internal/manual -run TestGeneratedFilesAreCurrent -update

# The underscore keeps Go's ./... out of the packages, one of which holds Go source.
JS_TOOLS := bin/_js

lint-js: $(JS_TOOLS)/installed
	$(JS_TOOLS)/node_modules/.bin/tsc -p scripts
	$(JS_TOOLS)/node_modules/.bin/tsc -p internal/manual/testdata
	$(JS_TOOLS)/node_modules/.bin/eslint -c $(JS_TOOLS)/eslint.config.mjs scripts

$(JS_TOOLS)/installed: $(wildcard .ci/js/*)
	mkdir -p $(JS_TOOLS) && cp $^ $(JS_TOOLS)
	cd $(JS_TOOLS) && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

.PHONY: dist test-dist test-spark lint-spark

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

dist:
	packaging/dist.sh '$(VERSION)' '$(PLATFORMS)' $(GO_BUILD_FLAGS)

# One archive for each system, since each takes a minute to compile.
test-dist: PLATFORMS = linux/$(shell go env GOHOSTARCH) darwin/arm64 windows/amd64
test-dist: dist
	packaging/test.sh '$(VERSION)'

SPARK_PACKAGES := pyspark=4.1.2 python=3.11 openjdk=17 ruff=0.16.9 mypy=2.3.0
SPARK_TOOLS := $(CURDIR)/bin/_spark-$(firstword $(shell echo $(SPARK_PACKAGES) | cksum))
WITH_SPARK_TOOLS := micromamba run --prefix $(SPARK_TOOLS)
HAS_SPARK := $(shell command -v spark-submit)

test-spark: build $(if $(HAS_SPARK),,$(SPARK_TOOLS)/bin/spark-submit)
	cd scripts/spark && RESTAMP=$(CURDIR)/bin/restamp $(if $(HAS_SPARK),,$(WITH_SPARK_TOOLS)) python3 -m unittest -v

lint-spark: $(SPARK_TOOLS)/bin/spark-submit
	cd scripts/spark && $(WITH_SPARK_TOOLS) sh -c 'ruff format --check . && ruff check . && mypy .'

$(SPARK_TOOLS)/bin/spark-submit:
	micromamba create --yes --prefix $(SPARK_TOOLS) --override-channels --channel conda-forge $(SPARK_PACKAGES)
