#!/bin/bash
# Sourced by the benchmarks of hooks: a live client, its repositories and its events.

work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$work"' EXIT
export MOPUP_SCOPE=$work GIT_AUTHOR_NAME=Bench GIT_AUTHOR_EMAIL=bench@example.invalid
export GIT_COMMITTER_NAME=Bench GIT_COMMITTER_EMAIL=bench@example.invalid
echo 'fn main() {}' | rustc -O -C lto=fat -C strip=symbols -o "$work/nothing" -
sleep 1d &
export CLAUDE_PID=$! CLAUDE_CODE_SESSION_ID=timed

# repository NAME FILES
repository() {
  git init -q -b main "$work/$1"
  (
    cd "$work/$1" || exit
    seq "$2" | awk '{ print "src/module" int($1 / 100) }' | uniq | xargs mkdir -p
    seq "$2" | awk '{ print "src/module" int($1 / 100) "/file" $1 ".rs" }' | xargs touch
    git add -A && git commit -qm first
  )
}

# event SESSION REPOSITORY EVENT [FIELDS]
event() {
  printf '{"session_id":"%s","cwd":"%s","hook_event_name":"%s"%s}\n' "$1" "$work/$2" "$3" "${4:+,$4}"
}

call() {
  printf '"tool_name":"%s","tool_use_id":"toolu_1","tool_input":{%s}' "$1" "$2"
}

edit() {
  call Edit "\"file_path\":\"$work/$1/src/module0/file1.rs\",\"old_string\":\"a\",\"new_string\":\"b\""
}

new_state() {
  settle
  MOPUP_HOME=$(mktemp -d "$work/home.XXXX")
  export MOPUP_HOME
  mopup init --no-schedule >/dev/null
}

settle() {
  while pgrep -x mopup >/dev/null; do sleep 0.1; done
}
