#!/bin/bash
# Sourced by the scripts that need more than Rust. Each function installs a tool under
# target/tools if it is not there yet, and makes it available. They need micromamba and Python.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/target/tools

fail() {
  echo "${0##*/}: $1" >&2
  exit 1
}

# from_conda FOLDER PROGRAM PACKAGE...
from_conda() {
  local folder=$tools/$1 program=$2
  shift 2
  if [[ ! -x $folder/bin/$program ]]; then
    command -v micromamba >/dev/null || fail "micromamba is needed to install $program"
    micromamba create -q -y -p "$folder" -c conda-forge "$@" >&2
  fi
}

# from_pypi FOLDER PROGRAM PACKAGE...
from_pypi() {
  local folder=$tools/$1 program=$2
  shift 2
  if [[ ! -x $folder/bin/$program ]]; then
    python3 -m venv "$folder"
    "$folder/bin/pip" install -q "$@" >&2
  fi
}

# Python with its linters, and the parser that tests/mutants/runner uses.
use_python() {
  from_pypi python mypy ruff==0.17.8 mypy==2.5.0 tree-sitter==0.27.0 tree-sitter-rust==0.24.2
  export PATH=$tools/python/bin:$PATH
}

# Rust with the standard library for macOS and Windows, and its source.
use_cross_rust() {
  local version=1.96.0
  from_conda rust cargo rust=$version rust-src=$version \
    rust-std-aarch64-apple-darwin=$version rust-std-x86_64-pc-windows-msvc=$version
  export PATH=$tools/rust/bin:$PATH
}

# Zig is a C compiler that comes with the headers of macOS.
zig() {
  from_pypi zig python-zig ziglang
  "$tools/zig/bin/python" -m ziglang "$@"
}
