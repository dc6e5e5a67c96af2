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
    name: Test on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: Linux, runner: ubuntu-24.04 }
          - { system: macOS, runner: macos-15 }
          - { system: Windows, runner: windows-2025 }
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

  # What these two jobs make is kept with the workflow's run. Nothing is published.
  dist:
    name: Build the wheel and the archive for ${{ matrix.system }}
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x86_64, runner: ubuntu-24.04 }
          - { system: linux-arm64, runner: ubuntu-24.04-arm }
          - { system: macos-x86_64, runner: macos-15-intel }
          - { system: macos-arm64, runner: macos-15 }
          - { system: windows-x86_64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Check that the tag is the version in Cargo.toml
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: .ci/dist
      - name: Install the wheel and play a match
        run: |
          python -m pip install --no-index target/dist/*.whl
          cd "$RUNNER_TEMP"
          arbiter new python bot
          arbiter check hex bot
          arbiter match hex bot builtin:random
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.system }}
          path: target/dist
          if-no-files-found: error

  checksums:
    name: Gather every file, with one list of checksums
    needs: [test, checks, dist]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: dist-*
      - run: |
          mkdir release
          cat dist-*/SHA256SUMS >release/SHA256SUMS
          mv dist-*/*arbiter-* release
          cd release
          sha256sum --check --strict SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release
          if-no-files-found: error
