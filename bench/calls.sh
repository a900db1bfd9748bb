#!/bin/bash
# Counts the CPU time of whole tool calls, with every hook and worker, and the time that the agent waits.
# Run it through bench/run.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/report.sh
source bench/report.sh
# shellcheck source=bench/sessions.sh
source bench/sessions.sh

CHANGED=4500

# crowd REPOSITORY SESSIONS: a new state folder, where so many live sessions have changed $CHANGED files between them.
crowd() {
  local each=$((CHANGED / $2)) session files call
  git -C "$work/$1" checkout -q .
  # git reads every file that is as new as its index.
  sleep 1 && git -C "$work/$1" status >/dev/null
  new_state
  for session in $(seq "$2"); do
    sleep 1d &
    files=$(seq $((session * each)) $((session * each + each - 1)) | awk '{ printf " src/module%d/file%d.rs", $1 / 100, $1 }')
    call=$(call Bash "\"command\":\"echo $session | tee$files\"")
    (
      export CLAUDE_PID=$! CLAUDE_CODE_SESSION_ID=$session
      event "$session" "$1" PreToolUse "$call" | mopup-collision-checker
      # shellcheck disable=SC2086 # It is a list.
      cd "$work/$1" && echo "$session" | tee $files
      event "$session" "$1" PostToolUse "$call" | mopup-claim-poster
    ) >/dev/null
  done
  settle
  mopup -C "$work/$1" diff >/dev/null
}

# hooks_of REPOSITORY CALL [STEP]: sets $steps to those of one call, with STEP in the tool's place.
hooks_of() {
  event timed "$1" PreToolUse "$2" >"$work/before"
  event timed "$1" PostToolUse "$2" >"$work/after"
  event timed "$1" PostToolBatch '"tool_calls":[]' >"$work/batch"
  steps=("mopup-worktree-gate < $work/before" "mopup-collision-checker < $work/before" "${@:3}"
    "mopup-claim-poster < $work/after" "mopup-claim-poster < $work/batch")
}

# against LABEL TARGET RUNS BASELINE...: reports the CPU time of $steps over that of the baseline's steps.
against() {
  local cpu waited baseline
  read -r cpu waited baseline _ < <(bench/whole.py "$3" "${steps[@]}" against "${@:4}")
  report "$(printf '%s (%.1f ms; waits %.1f ms)' "$1" "$cpu" "$waited")" "$(awk "BEGIN { print $cpu / $baseline }")" "$2" x
}

for files in ${FILES:-10000 100000}; do
  repository "$files" "$files"
  status="git -C $work/$files status --porcelain"
  for sessions in 20 100; do
    echo "$files files, $sessions sessions"
    crowd "$files" $sessions
    hooks_of "$files" "$(edit "$files")" "edit $work/$files/src/module0/file1.rs"
    against "An Edit" 8 200 "$work/nothing"
    hooks_of "$files" "$(call Bash '"command":"node -v"')"
    against "node -v" 8 200 "$work/nothing"
    hooks_of "$files" "$(call Bash '"command":"npm test"')"
    against "npm test" 1.2 15 "$status"
    hooks_of "$files" "$(call Bash '"command":"git add -A"')"
    if mopup-collision-checker <"$work/before" &>/dev/null; then exit 1; fi
    steps=("${steps[@]:0:2}")
    against "A denied git add -A" 1.5 15 "$status"
  done
done

echo "After 2,000 ended sessions, against none"
repository small 100
new_state
fresh=$MOPUP_HOME
new_state
for session in $(seq 2000); do
  event "$session" small PostToolUse "$(call Write "\"file_path\":\"$work/small/src/module0/file$((session % 90 + 2)).rs\"")" | mopup-claim-poster
  event "$session" small SessionEnd '"reason":"other"' | mopup-session-cleaner
done >/dev/null
settle
mopup reap --scheduled >/dev/null
# aged LABEL TARGET RUNS: $steps in the old state folder, against the same in the new one.
aged() {
  local step in_fresh=()
  for step in "${steps[@]}"; do
    [[ $step == edit* ]] || step="MOPUP_HOME=$fresh $step"
    in_fresh+=("$step")
  done
  against "$@" "${in_fresh[@]}"
}
hooks_of small "$(edit small)" "edit $work/small/src/module0/file1.rs"
aged "An Edit" 1.2 200
event timed small SessionStart '"source":"startup"' >"$work/start"
steps=("mopup-claim-poster < $work/start" "mopup-reaper-launcher < $work/start")
aged SessionStart 2 10
steps=("mopup -C $work/small")
aged mopup 3 20
