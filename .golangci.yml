version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - revive
    - unconvert
    - unparam
  exclusions:
    presets:
      - comments
      - std-error-handling
formatters:
  enable:
    - gofmt
