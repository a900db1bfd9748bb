#!/bin/bash
# Times and weighs what the history adds, and prints each figure beside its target.
# Run it through bench/run.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/report.sh
source bench/report.sh
# shellcheck source=bench/sessions.sh
source bench/sessions.sh

# milliseconds RUNS COMMAND [HYPERFINE OPTIONS]: its longest time.
milliseconds() {
  hyperfine --shell=none --style none --runs "$1" --export-csv "$work/times" "${@:3}" -n one "$2" 2>/dev/null
  awk -F, 'NR == 2 { print $8 * 1000 }' "$work/times"
}

# fill BYTES: commits that much random text, in lines of 40 characters, as the edited file.
fill() {
  head -c $(($1 * 30 / 41)) /dev/urandom | base64 -w 40 >"$file"
  git -C "$work/small" commit -qam fill
}

repository small 100
file=$work/small/src/module0/file1.rs
event timed small PreToolUse "$(edit small)" >"$work/before.json"
event timed small PostToolUse "$(edit small)" >"$work/after.json"

fill 20000
new_state
change="dd status=none if=/proc/sys/kernel/random/uuid of=$file conv=notrunc"
declare -A both
for is_on in false true; do
  export MOPUP_HISTORY_ENABLED=$is_on
  checker=$(ratio_of mopup-collision-checker "$work/nothing" 100 --input "$work/before.json")
  poster=$(ratio_of mopup-claim-poster "$work/nothing" 100 --input "$work/after.json" --prepare "$change")
  both[$is_on]=$(awk "BEGIN { print $checker + $poster }")
done
report "Saving, on an Edit of 20 KB" "$(awk "BEGIN { print ${both[true]} - ${both[false]} }")" 1 x

fill 200000
new_state
for number in $(seq 1000); do
  mopup-collision-checker <"$work/before.json"
  sed -i "$((RANDOM % 4800 + 1))s/.*/edit $number $RANDOM$RANDOM/" "$file"
  mopup-claim-poster <"$work/after.json"
done
report "The first blame after 1,000 edits of 200 KB, before a pass" "$(milliseconds 1 "mopup blame $file")" 200 " ms"
mopup reap --scheduled >/dev/null
settle
report "The store after a pass" "$(du -sk "$MOPUP_HOME/state/history" | awk '{ print $1 * 1.024 / 1000 }')" 5 " MB"
report "blame" "$(milliseconds 10 "mopup blame $file")" 200 " ms"
report "diff" "$(milliseconds 10 "mopup -C $work/small diff --session timed")" 200 " ms"

repository large 100000
repository dirty 5000
# shellcheck disable=SC2016 # The inner shell expands it.
find "$work/dirty/src" -type f -print0 | xargs -0 -n 500 sh -c 'for file; do echo "$file" >"$file"; done' sh
for size in large dirty small; do
  new_state
  event timed $size PreToolUse "$(call Bash '"command":"npm test"')" >"$work/event.json"
  report "The wait for a first scan: $size" "$(milliseconds 1 mopup-collision-checker --input "$work/event.json")" 250 " ms"
  settle
  waits=$(milliseconds 10 mopup-collision-checker --input "$work/event.json" --prepare "sleep 1")
  report "The longest of ten later waits: $size" "$waits" 250 " ms"
done
