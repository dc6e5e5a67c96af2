name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_TERM_COLOR: always
  # The oldest Rust that Cargo.toml promises. Clippy's verdicts change from one to the next.
  RUSTUP_TOOLCHAIN: "1.95"
  # A test that would skip itself, as for want of Landlock on Linux, fails instead.
  ARBITER_TEST_NO_SKIPS: "1"

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Test and build on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: Linux, runner: ubuntu-24.04, binary: arbiter }
          - { system: macOS, runner: macos-15, binary: arbiter }
          - { system: Windows, runner: windows-2025, binary: arbiter.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked
      - run: cargo build --locked --release --bin arbiter
      # An artifact loses its files' permissions, and an archive keeps them.
      - name: Archive the binary
        run: >-
          tar -czf arbiter.tar.gz LICENSE-MIT LICENSE-APACHE README.md
          -C target/release ${{ matrix.binary }}
      - uses: actions/upload-artifact@v4
        with:
          name: arbiter-${{ matrix.system }}-${{ runner.arch }}
          path: arbiter.tar.gz
          if-no-files-found: error

  checks:
    name: Lint, and test with other programs
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: >-
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
          --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Allow user namespaces, which one kind of sandbox needs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
