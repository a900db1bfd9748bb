#!/bin/bash
# Times a cold dry run of `mopup sweep` against a plain loop of `git status`, and at ten times the size.
#
# Run it through bench/run. It needs 2 GB and 450,000 inodes in the temporary folder. "Cold" means that mopup has
# no state from an earlier run. The page cache is warm, and every index is up to date.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/report.sh
source bench/report.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export MOPUP_HOME=$scratch/mopup MOPUP_SCOPE=$scratch MOPUP_SWEEP_MIN_AGE=0s
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

# history COUNT: of each 94 branches, 43 are unmerged, 34 merged and 17 squashed. Each has two commits.
history() {
  awk -v count="$1" '
    function commit(branch) { printf "commit refs/heads/%s\nmark :%d\ncommitter bench <> %d +0000\ndata 0\n", branch, ++mark, 1e9 + mark }
    function file(number, text) { printf "M 644 inline d%d/f%d\ndata <<END\n%s\nEND\n", number % 20, number, text }
    BEGIN {
      commit("main"); for (f = 0; f < 400; f++) file(f, "file " f); main = mark
      for (w = 0; w < count; w++) {
        one = (2 * w) % 400; other = one + 1; kind = (w * 37) % 94
        commit("w" w); print "from :" main; file(one, "first " w)
        commit("w" w); file(other, "second " w); tip = mark
        if (kind < 43) continue
        commit("main"); if (kind < 77) print "merge :" tip
        file(one, "first " w); file(other, "second " w); main = mark
      }
    }'
}

# build COUNT: a repository with that many worktrees, whose verdicts are then checked.
build() {
  local count=$1 root=$scratch/$1 number found
  git init -q -b main "$root/app"
  history "$count" | git -C "$root/app" fast-import --quiet
  git -C "$root/app" reset -q --hard
  for ((number = 0; number < count; number++)); do
    git -C "$root/app" worktree add -q "$root/trees/w$number" "w$number"
  done
  cat >"$root/loop" <<<"for tree in '$root'/trees/*; do git -C \"\$tree\" status --porcelain; done"
  # git reads a file again for as long as its index is no younger than it.
  sleep 2
  sh "$root/loop"
  mopup -C "$root/app" sweep --json >"$root/verdicts"
  found=$(for code in unmerged merged squashed; do grep -c "\"code\": \"$code\"" "$root/verdicts"; done | xargs)
  [[ $found == "$((count * 43 / 94)) $((count * 34 / 94)) $((count * 17 / 94))" ]] ||
    { echo "wrong verdicts for $count worktrees: $found" >&2 && exit 1; }
}

cold=(--prepare "rm -rf $MOPUP_HOME")
dry_run() { echo "mopup -C $scratch/$1/app sweep"; }

build 94
report "Sweep, 94 worktrees, against a loop of git status" \
  "$(ratio_of "$(dry_run 94)" "sh $scratch/94/loop" 3 "${cold[@]}")" 1 x
build 940
report "Sweep, 940 worktrees, against 94" \
  "$(ratio_of "$(dry_run 940)" "$(dry_run 94)" 2 "${cold[@]}")" 12 x
