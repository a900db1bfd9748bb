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
  local at=$work/$1
  event timed "$1" PreToolUse "$2" >"$at.before"
  event timed "$1" PostToolUse "$2" >"$at.after"
  event timed "$1" PostToolBatch '"tool_calls":[]' >"$at.batch"
  steps=("mopup-worktree-gate < $at.before" "mopup-collision-checker < $at.before" "${@:3}"
    "mopup-claim-poster < $at.after" "mopup-claim-poster < $at.batch")
}

# against LABEL TARGET RUNS BASELINE...: reports the CPU time of $steps over that of the baseline's steps.
against() {
  local cpu waited baseline
  read -r cpu waited baseline _ < <(bench/whole "$3" "${steps[@]}" against "${@:4}")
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
    steps=("touch $work/$files/.git/index" "${steps[@]}")
    against "The same, after git has written its index" "" 15 "$status"
    hooks_of "$files" "$(call Bash '"command":"npm run format"')" "edit $work/$files/src/module0/file2.rs"
    against "The same, writing a file" "" 15 "$status"
    hooks_of "$files" "$(call Bash '"command":"git add -A"')"
    if mopup-collision-checker <"$work/$files.before" &>/dev/null; then exit 1; fi
    steps=("${steps[@]:0:2}")
    against "A denied git add -A" 1.5 15 "$status"
  done
done

echo "After 2,000 ended sessions, against none"
repository small 100
repository new 100
new_state
fresh=$MOPUP_HOME
new_state
for session in $(seq 2000); do
  event "$session" small PostToolUse "$(call Write "\"file_path\":\"$work/small/src/module0/file$((session % 90 + 2)).rs\"")" | mopup-claim-poster
  event "$session" small PostToolBatch '"tool_calls":[]' | mopup-claim-poster
  event "$session" small SessionEnd '"reason":"other"' | mopup-session-cleaner
done >/dev/null
settle
mopup reap --scheduled >/dev/null

an_edit() {
  hooks_of "$1" "$(edit "$1")" "edit $work/$1/src/module0/file1.rs"
}
a_start() {
  event timed "$1" SessionStart '"source":"startup"' >"$work/$1.start"
  steps=("mopup-claim-poster < $work/$1.start" "mopup-reaper-launcher < $work/$1.start")
}
the_screen() {
  steps=("mopup -C $work/$1")
}
# aged FUNCTION LABEL TARGET RUNS: the steps that it sets in the old repository and state folder, against new ones.
aged() {
  "$1" new
  local in_fresh=("${steps[@]/#mopup/MOPUP_HOME=$fresh mopup}")
  "$1" small
  against "${@:2}" "${in_fresh[@]}"
}
aged an_edit "An Edit" 1.2 200
aged a_start SessionStart 2 10
aged the_screen mopup 3 20
