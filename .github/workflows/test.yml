name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt && rustup default stable
      - run: cargo fmt --all --check
      - run: cargo clippy --workspace --all-targets --locked -- -D warnings
      - run: cargo test --workspace --locked --no-fail-fast

  # PowerShell 7 runs this installer in the tests. Only Windows has the PowerShell that it ships with.
  windows-installer:
    runs-on: windows-latest
    timeout-minutes: 20
    env:
      INSTALL_DIR: ${{ github.workspace }}\..\my tools
      PREBUILT_DIR: target\debug
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo build --locked
      - name: Install, upgrade and uninstall
        run: |
          powershell -ExecutionPolicy Bypass -File install/install.ps1
          powershell -ExecutionPolicy Bypass -File install/install.ps1
          grep -F 'my tools' "$USERPROFILE/.claude/settings.json"
          "$INSTALL_DIR/mopup.exe" uninstall

  installs:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Let the sandbox make its namespaces
        run: |
          sudo apt-get update && sudo apt-get install -y tini
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo fetch --locked
      - run: scripts/check-installs
