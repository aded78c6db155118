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
