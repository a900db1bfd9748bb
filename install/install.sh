#!/bin/sh
# Usage: install/install.sh [ARGUMENT...]
#
# Builds mopup, installs its six executables and manual pages, and runs `mopup init` with the
# arguments. With --dry-run or --help nothing is installed.
#
#   INSTALL_DIR    where the executables go (default: ~/.local/bin)
#   PREBUILT_DIR   take them from this folder and build nothing (default: bin/ in a release archive)
set -eu

# `mopup` goes last: it is the one that people check the version of.
executables="mopup-worktree-gate mopup-claim-poster mopup-collision-checker
  mopup-reaper-launcher mopup-session-cleaner mopup"

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
destination=${INSTALL_DIR:-${HOME:?set HOME or INSTALL_DIR}/.local/bin}
case $destination in /*) ;; *) destination=$PWD/$destination ;; esac
source=${PREBUILT_DIR:-}
build='' staging='' unmarked=''

clean_up() {
  [ -z "$build" ] || rm -rf -- "$build"
  [ -z "$unmarked" ] || rm -rf -- "$unmarked"
  [ -z "$staging" ] || rm -rf -- "$staging"
}
trap clean_up EXIT
trap 'exit 1' HUP INT TERM

if [ -z "$source" ] && [ ! -f "$root/Cargo.toml" ]; then
  source=$root/bin
elif [ -z "$source" ]; then
  command -v cargo >/dev/null ||
    fail "cargo is not on PATH. Install Rust (https://rustup.rs), or use a release archive."
  build=$(mktemp -d)
  source=$build/bin
  # With its output folder on PATH, cargo does not advise putting it there.
  PATH=$PATH:$source cargo install --locked --no-track --path "$root" --root "$build" ||
    fail "the build failed; nothing was installed"
fi

for name in $executables; do
  if [ ! -s "$source/$name" ] || [ ! -x "$source/$name" ]; then
    fail "$source/$name is missing, empty or not executable; nothing was installed"
  fi
done
# macOS refuses to run an unsigned program that carries the mark of a download, and cp keeps the mark.
if xattr -p com.apple.quarantine "$source/mopup" >/dev/null 2>&1; then
  unmarked=$(mktemp -d)
  for name in $executables; do
    cat -- "$source/$name" >"$unmarked/$name"
    chmod 755 "$unmarked/$name"
    xattr -c "$unmarked/$name" || fail "cannot clear the quarantine mark of $name; nothing was installed"
  done
  source=$unmarked
fi
"$source/mopup" --version >/dev/null ||
  fail "$source/mopup does not run on this system; nothing was installed"

for argument; do
  case $argument in
    --dry-run | --help | -h)
      printf 'Without %s, the executables would be installed in %s\n' "$argument" "$destination"
      "$source/mopup" init "$@"
      exit
      ;;
  esac
done

# Running sessions call the hooks at any moment, so each is copied beside its place and renamed
# into it, and none before all are copied.
staging=$(mkdir -p -- "$destination" && mktemp -d "$destination/.mopup-install.XXXXXX") ||
  fail "cannot write to $destination; set INSTALL_DIR to another folder"
for name in $executables; do
  [ ! -d "$destination/$name" ] || fail "$destination/$name is a folder; nothing was installed"
  cp -- "$source/$name" "$staging/$name" || fail "cannot copy $name; nothing was installed"
  chmod 755 "$staging/$name"
done
for name in $executables; do
  mv -f -- "$staging/$name" "$destination/$name"
done
printf 'Installed %s in %s\n' "$("$destination/mopup" --version)" "$destination"

# `man` looks beside each bin folder on PATH.
case $destination in
  */bin) "$destination/mopup" man "${destination%/bin}/share/man/man1" || echo "Going on without manual pages." ;;
esac

case :$PATH: in
  *:"$destination":*) ;;
  *) printf 'Add %s to your PATH: agents are told to run mopup by name.\n' "$destination" ;;
esac

"$destination/mopup" init "$@"
