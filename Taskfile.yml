version: "3"

env:
  CGO_ENABLED: "0"

tasks:
  default:
    cmds: [task --list]
    silent: true

  build:
    desc: Build ./director
    cmds: [go build -trimpath -o director ./cmd/director]

  run:
    desc: Open the dashboard, or run the command after --
    interactive: true
    cmds: ["go run ./cmd/director {{.CLI_ARGS}}"]

  test:
    desc: Run the tests, which need only Go, git and tmux
    cmds: ["go test ./... {{.CLI_ARGS}}"]

  picture:
    desc: Take the docs' pictures of the demo; needs fontconfig and DejaVu Sans Mono
    cmds: [go test -tags picture -run TestPictures -count 1 ./tui/e2e]

  test:ssh:
    desc: Run the tests of other hosts, against sshd servers of their own on loopback
    cmds:
      - "go test -tags ssh ./internal/remote {{.CLI_ARGS}}"
      - go test -tags ssh -run SSH ./tui/e2e

  test:ntfy:
    desc: Run the tests of pushes, against ntfy servers of their own on loopback (needs ntfy and sshd)
    cmds: ["go test -tags ntfy -count 1 ./internal/notify/push {{.CLI_ARGS}}"]

  test:gh:
    desc: Run the tests of pull requests, with the real gh against a stand-in on a unix socket (needs gh and ssh)
    cmds: ["go test -tags gh -count 1 ./internal/forge {{.CLI_ARGS}}"]

  test:upgrade:
    desc: Take over live fleets of the last release, which is built from the git history
    vars: { RELEASE: e6dfcc5, DIR: "{{.ROOT_DIR}}/.cache/release" }
    env: { DIRECTOR_RELEASED_BINARY: "{{.DIR}}/director" }
    cmds:
      - rm -rf "{{.DIR}}" && mkdir -p "{{.DIR}}"
      - git archive {{.RELEASE}} | tar -x -C "{{.DIR}}"
      - go build -C "{{.DIR}}" -o director ./cmd/director
      - go test -tags upgrade -count 1 -run Upgrade ./internal/daemon {{.CLI_ARGS}}

  test:agents:
    desc: Run the real agents, from npm, against a model stub with no network (Linux, Node.js 22)
    cmds: ["go test -tags agents -count 1 -parallel 3 -timeout 30m ./internal/testkit/agenttest {{.CLI_ARGS}}"]

  screens:
    desc: Capture the real agents' screens again, for the screen rules' tests
    cmds: ["go test -tags agents -count 1 -timeout 30m ./internal/testkit/agenttest -run TestCaptureScreens -capture {{shellQuote .ROOT_DIR}}/internal/agent/screen/testdata"]

  lint:
    desc: Check the format, and lint and vet all code for Linux and macOS
    cmds:
      - if gofmt -l assets cmd fleet internal store tui | grep .; then exit 1; fi
      - golangci-lint run
      - go vet -tags agents,bench,gh,ntfy,picture,root,soak,ssh,upgrade ./...
      - GOOS=darwin GOARCH=arm64 go vet -trimpath ./...

  bench:
    desc: Measure the built binary at 10, 200 and 1,000 sessions (Linux, sshd and ripgrep, about 18 minutes)
    cmds: ["go test -tags bench,ssh ./internal/testkit/bench -run '^$' -bench . -benchtime 1x -timeout 1h {{.CLI_ARGS}}"]

  soak:
    desc: Work a fleet while the daemon is killed 1,000 times (Linux; `task soak -- -kills 100 -seed 7` for another run)
    cmds: ["go test -tags soak ./internal/testkit/soak -count 1 -v -timeout 1h {{.CLI_ARGS}}"]

  test:race:
    desc: Run the tests, and the binary that they drive, with the race detector (but those that $SKIP matches)
    env: { CGO_ENABLED: "1", DIRECTOR_TEST_BINARY: "{{.ROOT_DIR}}/.cache/race/director" }
    cmds:
      - go build -race -o "$DIRECTOR_TEST_BINARY" ./cmd/director
      - go test -race -count 1 -timeout 30m -skip "$SKIP" ./... {{.CLI_ARGS}}

  test:root:
    desc: Run the tests that need root (a really full disk, another user), and all others as the user nobody (but those that $SKIP matches)
    env: { DIRECTOR_TEST_BINARY: "{{.ROOT_DIR}}/director" }
    deps: [build]
    cmds:
      - go test -tags root -count 1 -run AsRoot ./internal/daemon
      - go test -exec "{{.ROOT_DIR}}/.ci/as-nobody" -count 1 -timeout 30m -skip "$SKIP" ./...

  fuzz:
    desc: Fuzz each parser for 10 s (`task fuzz -- -fuzztime 5m` for longer)
    cmds:
      - |
        for file in $(git grep -l '^func Fuzz' -- '*_test.go'); do
          for name in $(grep -o '^func Fuzz[A-Za-z]*' "$file" | cut -c6-); do
            go test "./$(dirname "$file")" -run '^$' -fuzz "^$name\$" -fuzztime 10s {{.CLI_ARGS}} || exit
          done
        done

  docs:
    desc: Rewrite the references of commands, settings and keys
    cmds:
      - go run ./cmd/director _reference commands >docs/commands.md
      - go run ./cmd/director _reference config >docs/config.md
      - go test ./tui -run KeyReference -update

  prices:
    desc: Renew the bundled prices from models.dev (needs curl)
    cmds: ["curl -fsSL https://models.dev/api.json | go run ./internal/usage/prices/renew"]

  dist:
    desc: Build the archives and Debian packages in dist/ (needs dpkg-deb)
    cmds: [.ci/dist]
