version: "2"
linters:
  default: standard
  enable:
    - containedctx
    - copyloopvar
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - lll
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # A message that cannot be written has nowhere to be reported.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # Used for what was only read; writers check their own Close.
        - (*os.File).Close
        - (*io.PipeWriter).Close
        - (io.Closer).Close
        - (io.ReadCloser).Close
    gocritic:
      disabled-checks:
        - appendAssign
        - argOrder # takes a constant set of characters for a swapped argument
        - ifElseChain
    gocyclo:
      min-complexity: 15
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # The hot loops, which run for each member, cell or character of the input. A call in one
      # of them makes it spill its registers, and its parts are too large to be inlined.
      - linters: [gocyclo]
        path: pkg/internal/format/json/
        text: '`\(\*Parser\)\.habitual`'
      - linters: [gocyclo]
        path: pkg/internal/format/csv/
        text: '`\(\*splitter\)\.simpleCells`'
      - linters: [gocyclo]
        path: pkg/internal/format/kv/
        text: '`\(\*scanner\)\.pickByHabit`'
      - linters: [gocyclo]
        path: pkg/internal/format/xml/
        text: '`(\(\*habit\)\.replay|\(\*tokenizer\)\.chars|\(\*Parser\)\.named)`'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/evmap/evmap
