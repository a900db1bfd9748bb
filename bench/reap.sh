#!/bin/bash
# Times a dry run of `mopup reap` against `ps` over many processes. Linux only.
#
# Usage: scripts/sandbox bench/reap.sh [PROCESSES]     (after: cargo build --release)
# Needs hyperfine, ps and GNU time. Only the sandbox's own processes are seen, and all end with it.
set -euo pipefail
cd "$(dirname "$0")/.."

processes=${1:-5000}
mopup=$PWD/target/release/mopup
MOPUP_HOME=$(mktemp -d)
export MOPUP_HOME MOPUP_SCOPE=$MOPUP_HOME
trap 'xargs kill <"$MOPUP_HOME/pids"; rm -rf "$MOPUP_HOME"' EXIT

# Starts the processes from a shell that then waits, as a build or a desktop would.
(
  echo "$BASHPID" >"$MOPUP_HOME/parent"
  for ((started = 0; started < processes; started++)); do
    sleep 3600 &
    echo $! >>"$MOPUP_HOME/pids"
  done
  touch "$MOPUP_HOME/ready"
  wait
) >/dev/null &
disown
until [[ -e $MOPUP_HOME/ready ]]; do sleep 0.2; done

measure() {
  printf '\n== %s processes %s\n' "$processes" "$1"
  hyperfine --shell=none --warmup 3 --runs 20 "$mopup reap" 'ps -eo pid,ppid,args'
  command time -f 'peak memory of mopup reap: %M KiB' "$mopup" reap
}

measure "under a live parent"
kill -KILL "$(<"$MOPUP_HOME/parent")"
measure "that are all orphans"
