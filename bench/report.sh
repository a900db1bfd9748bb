#!/bin/bash
# Sourced by the benchmarks: one way to time, and one way to print a result.

# ratio_of COMMAND BASELINE [HYPERFINE OPTIONS]: the first's median time over the second's.
ratio_of() {
  local command=$1 baseline=$2 table
  shift 2
  [[ " $* " == *" --runs "* ]] || set -- --runs 500 --warmup 20 "$@"
  table=$(mktemp)
  hyperfine --shell=none --style none --export-csv "$table" "$@" -n one "$command" -n other "$baseline" 2>"$table.log" ||
    { cat "$table.log" >&2 && return 1; }
  awk -F, '{ median[$1] = $4 } END { print median["one"] / median["other"] }' "$table"
  rm "$table" "$table.log"
}

# report LABEL FOUND TARGET UNIT ["at least"]
report() {
  awk -v label="$1" -v found="$2" -v target="$3" -v unit="$4" -v bound="${5:-at most}" 'BEGIN {
    if (found == "") exit 1
    is_met = bound == "at least" ? found >= target : found <= target
    printf "%-58s %7.2f%-3s  %s %s%s%s\n", label, found, unit, bound, target, unit, is_met ? "" : "  MISSED"
  }'
}
