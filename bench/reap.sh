#!/bin/bash
# Times a dry run of `mopup reap` against `ps`. Run it through bench/run.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/report.sh
source bench/report.sh

MOPUP_HOME=$(mktemp -d)
export MOPUP_HOME MOPUP_SCOPE=$MOPUP_HOME
trap 'rm -rf "$MOPUP_HOME"' EXIT

measure() {
  report "Reap, $1, against ps" "$(ratio_of 'mopup reap' 'ps -eo pid,ppid,args' 6)" 0.5 x
  report "Reap, $1, peak memory" "$(peak_mb mopup reap)" 12 " MB"
}

for processes in 500 5000; do
  # They are started by a shell that then waits, as a build or a desktop would.
  (
    for ((started = 0; started < processes; started++)); do
      sleep 1h &
      echo $!
    done >"$MOPUP_HOME/starting"
    mv "$MOPUP_HOME/starting" "$MOPUP_HOME/pids"
    wait
  ) &
  parent=$!
  disown
  until [[ -e $MOPUP_HOME/pids ]]; do sleep 0.2; done
  measure "$processes processes"
  kill -KILL "$parent"
  measure "$processes orphans"
  xargs kill <"$MOPUP_HOME/pids"
  rm "$MOPUP_HOME/pids"
done
