name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  RUSTUP_TOOLCHAIN: "1.95"
jobs:
  all:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - run: |
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
          sudo apt-get update -qq
          sudo apt-get install -qq -y valgrind
      - run: sudo --preserve-env env "PATH=$PATH" .ci/run
  platforms:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked
