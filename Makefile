GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
FUZZTIME ?= 30s
LXML_PYTHON ?= /usr/bin/python3
XPATH_SEED ?= 1
# Those of the tests that need more than Go.
TEST_TAGS = browser,interop,libxml2
INTEROP_PYTHON ?= python3
LINT_UI = .ci/lint-ui

export CGO_ENABLED = 0
# Property tests draw the same cases each time; RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1

.PHONY: build install test test-race test-databases test-xpath test-interop test-ui test-arm64 test-spark
.PHONY: fuzz lint lint-ui screenshot docs bench pgo bench-databases dist clean

build: ## bin/evmap
	go build -trimpath -o bin/evmap ./cmd/evmap

install: ## into Go's bin folder
	go install -trimpath ./cmd/evmap

test: ## all that needs only Go; the tag spoils memory as soon as nothing may borrow it
	go test -pgo=off -tags poison ./...

test-race: ## the concurrent parts under the race detector; needs a C compiler
	CGO_ENABLED=1 go test -race -timeout 30m ./pkg/engine/... ./pkg/cli/... ./pkg/internal/database/...

test-databases: ## against throwaway MariaDB, MySQL, PostgreSQL and PgBouncer servers
	scripts/test-databases.sh

test-xpath: ## against libxml2, on generated queries and documents; needs python3-lxml
	go test -pgo=off -tags libxml2 -run Libxml2 ./pkg/internal/lang/xpath -python $(LXML_PYTHON) -seed $(XPATH_SEED)

test-interop: ## files to and from a Python that has pyarrow, duckdb, fastavro, openpyxl and PyYAML
	INTEROP_PYTHON=$(INTEROP_PYTHON) go test -pgo=off -tags interop -run Interop ./pkg/internal/format/...

test-arm64: ## the vector routines and the scanners that use them; needs qemu-user
	GOARCH=arm64 go test -pgo=off -exec qemu-aarch64 ./pkg/internal/text/bytescan ./pkg/internal/format/json

test-ui: ## the visual mapper in a browser; needs Chromium
	go test -pgo=off -tags poison,browser -timeout 30m ./pkg/internal/tool/ui/browsertest

test-spark: build ## as a stage of Apache Spark
	scripts/test-spark.sh

fuzz: ## every fuzz target, each for FUZZTIME
	scripts/fuzz.sh $(FUZZTIME)

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet -tags $(TEST_TAGS) ./...
	$(GOLANGCI_LINT) run --build-tags $(TEST_TAGS) ./...

lint-ui: $(LINT_UI)/node_modules ## the types and the style of the visual mapper's page; needs Node.js and npm
	$(LINT_UI)/node_modules/.bin/tsc -p $(LINT_UI)
	$(LINT_UI)/node_modules/.bin/eslint -c $(LINT_UI)/eslint.config.js --max-warnings 0 pkg/internal/tool/ui/page

# Some packages bring Go files along, which all that walks the tree would take for ours.
$(LINT_UI)/node_modules: $(LINT_UI)/package-lock.json
	cd $(LINT_UI) && npm ci --no-audit --no-fund
	find $@ -name '*.go' -delete
	touch $@

screenshot: ## docs/ui.png; needs Chromium
	go test -pgo=off -tags poison,browser -count=1 -run Screenshot ./pkg/internal/tool/ui/browsertest \
		-screenshot $(CURDIR)/docs/ui.png

docs: ## the generated pages of the manual
	go run ./pkg/cli/internal/gendocs

bench: build ## evmap beside its peers
	go run ./scripts/bench $(BENCH)

pgo: ## the profile that the compiler optimises by; renew it when hot code has changed
	go run -trimpath ./scripts/bench -mb 20 pgo

bench-databases: build ## evmap beside the databases' own loaders
	scripts/bench-databases.sh

dist: ## release archives in dist/
	scripts/dist.sh

clean:
	rm -rf bin dist
