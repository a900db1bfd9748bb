#!/bin/bash
# Times the hooks against a Rust program that does nothing, and prints each ratio beside its target.
# Run it through bench/run.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/report.sh
source bench/report.sh
# shellcheck source=bench/sessions.sh
source bench/sessions.sh
# bench/history.sh times what the history adds.
export MOPUP_HISTORY_ENABLED=false

# claims REPOSITORY SESSIONS: a new state folder, where the timed session and each other has written 200 files.
claims() {
  MOPUP_HOME=$(mktemp -d "$work/home.XXXX")
  export MOPUP_HOME
  mopup init --no-schedule >/dev/null
  for session in timed $(seq "$2"); do
    event "$session" "$1" PostToolUse "$(call Bash "\"command\":\"touch src/feature-$session/part{1..200}.rs\"")" |
      mopup-claim-poster
  done
}

# ratio HOOK EVENT [HYPERFINE OPTIONS]: its median time over that of $baseline, with the event on stdin.
ratio() {
  local hook=$1
  echo "$2" >"$work/event.json"
  shift 2
  if "$hook" <"$work/event.json" | grep systemMessage >&2; then exit 1; fi
  while pgrep -x mopup >/dev/null; do sleep 0.1; done
  ratio_of "$hook" "${baseline:-$work/nothing}" "${runs:-100}" --input "$work/event.json" "$@"
}

bash_call=$(call Bash '"command":"cargo test --workspace 2>&1 | tail -20"')
repository small 100
repository large 100000

declare -A in_small
# timed LABEL TARGET HOOK EVENT [OPTIONS]: reports a ratio in the small repository, and its growth in the large one.
timed() {
  local label=$1 target=$2 found
  shift 2
  found=$(ratio "$@")
  if [[ $size == small ]]; then
    in_small[$label]=$found
    report "$label" "$found" "$target" x
  else
    report "$label, 100,000 files against 100" "$(awk "BEGIN { print $found / ${in_small[$label]} }")" 1.2 x
  fi
}

for size in small large; do
  claims $size 20
  timed "Gate, Edit" 1.5 mopup-worktree-gate "$(event timed $size PreToolUse "$(edit $size)")"
  timed "Gate, Bash" 1.5 mopup-worktree-gate "$(event timed $size PreToolUse "$bash_call")"
  [[ $size == large ]] || report "Gate, peak memory" "$(peak_mb mopup-worktree-gate <"$work/event.json")" 5 " MB"
  timed "Checker, 20 sessions" 2 mopup-collision-checker "$(event timed $size PreToolUse "$(edit $size)")"
  timed "Checker, Bash" 2 mopup-collision-checker "$(event timed $size PreToolUse "$bash_call")"
  timed "Poster, 20 sessions" 2 mopup-claim-poster "$(event timed $size PostToolUse "$(edit $size)")"
done

claims small 200
report "Checker, 200 sessions" "$(ratio mopup-collision-checker "$(event timed small PreToolUse "$(edit small)")")" 4 x
report "Poster, 200 sessions" "$(ratio mopup-claim-poster "$(event timed small PostToolUse "$(edit small)")")" 4 x

claims small 20
for guard in worktree-gate collision-checker; do
  found=$(baseline="cc-safety-net hook --claude-code" runs=5 ratio mopup-$guard "$(event timed small PreToolUse "$bash_call")")
  report "cc-safety-net against $guard, Bash" "$(awk "BEGIN { print 1 / $found }")" 25 x "at least"
done

# slowest_ms COMMAND: the time that the slower guard takes over a shell command.
slowest_ms() {
  event timed small PreToolUse "$(call Bash "\"command\":\"$1\"")" >"$work/event.json"
  hyperfine --shell=none --style none --runs 5 --export-csv "$work/times" --input "$work/event.json" \
    mopup-worktree-gate mopup-collision-checker 2>/dev/null
  awk -F, 'NR > 1 && $4 > most { most = $4 } END { print most * 1000 }' "$work/times"
}
report "Either guard, 1 MB of writes" "$(slowest_ms "$(printf 'echo x > src/f%d.rs & ' $(seq 42000))")" 1000 " ms"
report "Either guard, 10,000 levels of nesting" \
  "$(slowest_ms "$(printf 'echo \x24(%.0s' $(seq 10000))true$(printf ')%.0s' $(seq 10000))")" 1000 " ms"

for _ in $(seq 5000); do sleep 1d & done
for size in small large; do
  for number in $(seq 94); do
    git -C "$work/$size" worktree add -q --no-checkout "$work/trees-$size/$number"
  done
  claims $size 0
  # Two of these start a pass, which would slow the runs after it. With the place in line taken, it leaves at once.
  exec {place}>"$MOPUP_HOME/state/locks/pass-waiting.lock"
  flock "$place"
  runs=30 alone=(--prepare "sleep 0.01")
  start=$(event timed $size SessionStart '"source":"startup"')
  timed "Poster, SessionStart" 5 mopup-claim-poster "$start" "${alone[@]}"
  timed "Launcher, SessionStart" 5 mopup-reaper-launcher "$start" "${alone[@]}"
  timed "Cleaner, SessionEnd" 5 mopup-session-cleaner "$(event ending $size SessionEnd '"reason":"other"')" "${alone[@]}"
done
