#!/bin/bash
# Sourced by the benchmarks: one way to time, and one way to print a result.

# ratio_of COMMAND BASELINE RUNS [HYPERFINE OPTIONS]: the first's median time over the second's.
# A machine's speed drifts, so they take turns for seven rounds of RUNS, and the middle round counts.
ratio_of() {
  local command=$1 baseline=$2 runs=$3 table
  shift 3
  table=$(mktemp)
  for _ in 1 2 3 4 5 6 7; do
    hyperfine --shell=none --style none --export-csv "$table" --warmup 1 --runs "$runs" "$@" \
      -n one "$command" -n other "$baseline" 2>"$table.log" || { cat "$table.log" >&2 && return 1; }
    awk -F, '{ median[$1] = $4 } END { print median["one"] / median["other"] }' "$table" >>"$table.ratios"
  done
  sort -g "$table.ratios" | sed -n 4p
  rm "$table" "$table.log" "$table.ratios"
}

# peak_mb COMMAND...: the most memory that it held.
peak_mb() {
  command time -f %M "$@" 2>&1 >/dev/null | awk 'END { print $1 * 1.024 / 1000 }'
}

# report LABEL FOUND TARGET UNIT ["at least"]
report() {
  awk -v label="$1" -v found="$2" -v target="$3" -v unit="$4" -v bound="${5:-at most}" 'BEGIN {
    if (found == "") exit 1
    if (target == "") { printf "%-62s %7.2f%s\n", label, found, unit; exit }
    is_met = bound == "at least" ? found >= target : found <= target
    printf "%-62s %7.2f%-3s  %s %s%s%s\n", label, found, unit, bound, target, unit, is_met ? "" : "  MISSED"
  }'
}
