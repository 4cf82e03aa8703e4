version: "2"

run:
  build-tags: [agents, bench, ntfy, root, soak, ssh, upgrade]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    misspell:
      ignore-rules: [cancelled]
    depguard:
      rules:
        fleet:
          list-mode: strict
          files: ["**/fleet/*.go", "!$test"]
          allow: [cmp$, encoding/json$, errors$, fmt$, iter$, maps$, math$, regexp$, slices$, strconv$, strings$, time$, unicode]
        tui:
          files: ["**/tui/**"]
          deny:
            - { pkg: director/store, desc: the dashboard only talks to the API }
            - { pkg: director/internal/daemon, desc: the dashboard only talks to the API }
            - { pkg: go.etcd.io/bbolt, desc: the dashboard only talks to the API }
        bbolt:
          files: ["!**/store/**", "!$test"]
          deny:
            - { pkg: go.etcd.io/bbolt, desc: only the store opens the database }
        charm:
          files: ["!**/tui/**"]
          deny:
            - { pkg: github.com/charmbracelet/bubbletea, desc: only the dashboard draws }
            - { pkg: github.com/charmbracelet/bubbles, desc: only the dashboard draws }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]
