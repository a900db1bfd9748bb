name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  archive:
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag names this version
        run: grep -qF "version = \"${GITHUB_REF_NAME#v}\"" <(grep -m1 '^version' Cargo.toml)
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: scripts/release-archive dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist
          if-no-files-found: error

  publish:
    needs: [test, archive]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Gather and check the checksums
        run: |
          cat ./*.sha256 >SHA256SUMS
          sha256sum --check SHA256SUMS
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes mopup-* SHA256SUMS
