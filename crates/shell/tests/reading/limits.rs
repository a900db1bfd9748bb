//! Huge and deeply nested commands get an answer on a small stack, and what follows them is still read.

use std::time::Instant;

use mopup_shell::{Dialect, Effect, Reading, read};

use crate::table::{BASH, rows};
use crate::worlds::Repo;

pub fn on_small_stack<T: Send>(run: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
}

fn read_on_small_stack(command: &str, dialect: Dialect) -> Reading {
    on_small_stack(|| read(command, dialect, &Repo::default()))
}

/// What opens a level, what stands innermost, and what closes a level.
const NESTINGS: [(&str, &str, &str); 26] = [
    ("coproc ", "ls", ""),
    ("function f { ", "ls", "; }"),
    ("( ", "ls", " )"),
    ("(", "1", ")"),
    ("{ ", "ls", "; }"),
    ("echo $(", "ls", ")"),
    ("echo \"$(", "ls", ")\""),
    ("cat <(", "ls", ")"),
    ("${x:-", "y", "}"),
    ("$((", "1", "))"),
    ("${x[", "1", "]}"),
    ("{a,", "b", "}"),
    ("if x; then ", "ls", "; fi"),
    ("while x; do ", "ls", "; done"),
    ("for i in 1 2; do ", "ls", "; done"),
    ("case $x in y) ", "ls", ";; esac"),
    ("f() { ", "ls", "; }; f"),
    ("! ", "ls", ""),
    ("time ", "ls", ""),
    ("eval ", "ls", ""),
    ("env ", "ls", ""),
    ("xargs ", "ls", ""),
    ("ls && ", "ls", ""),
    ("ls | ", "ls", ""),
    ("find . -exec ", "ls", " +"),
    ("cat <<E\n$(", "ls", ")\nE\n"),
];

fn nested(levels: usize) -> Vec<String> {
    let mut commands: Vec<_> = NESTINGS
        .iter()
        .map(|(open, core, close)| open.repeat(levels) + core + &close.repeat(levels))
        .collect();
    commands.push(format!("[[ {}x{} ]]", "( ".repeat(levels), " )".repeat(levels)));
    commands.push(format!("echo $(( {}1 )) ${{x:{}1}}", "-".repeat(levels), "~".repeat(levels)));
    commands.push(format!("[[ {}x ]]", "! ".repeat(levels)));
    commands.extend(
        ["a=", "2**", "1?1:", "1,", "1+"].map(|unit| format!("(( {}1 ))", unit.repeat(levels * 5))),
    );
    commands
}

fn large(bytes: usize) -> Vec<String> {
    let fill = |unit: &str| unit.repeat(bytes / unit.len());
    let units = [
        "x",
        "ls;",
        "rm b\n",
        "a=$a$a.;",
        "cd x;",
        "(a=1);",
        "x & disown -a;",
        "$(x)",
        "{a,b}",
        "*/",
        "''",
    ];
    let mut commands: Vec<_> = units.iter().map(|unit| fill(unit)).collect();
    commands.extend([
        format!("cat > b <<'E'\n{}E", fill("git reset --hard\n")),
        format!("git commit -m \"{}\"", fill("word ")),
        format!("rm {}", fill("b ")),
        format!("cp {}", fill("b ")),
        format!("{}ls", fill("env ")),
        format!("find . {}", fill("-delete ")),
        format!("a=x; {}", "a=$a$a; ".repeat(99)),
        "f() { f; f; f; }; f".into(),
        "for a in {1..999}; do for b in {1..999}; do for c in {1..999}; do rm $a$b$c; done; done; done".into(),
    ]);
    commands
}

fn check(command: &str) {
    let reading = read_on_small_stack(&format!("{command}\ncd /repo; git stash"), Dialect::Bash);
    let start: String = command.chars().take(40).collect();
    assert!(matches!(reading.effects.last(), Some(Effect::Git(_))), "{start}");
    read_on_small_stack(command, Dialect::PowerShell);
}

#[test]
fn nesting_of_every_kind_gets_an_answer() {
    let is_valid = |command: &&String| !command.starts_with("cat <<");
    for commands in [4, 20, 990, 10_000].map(nested) {
        commands.iter().filter(is_valid).for_each(|command| check(command));
        read_on_small_stack(
            commands.iter().find(|command| !is_valid(command)).unwrap(),
            Dialect::Bash,
        );
    }
}

#[test]
fn commands_too_large_for_the_parser_get_an_answer() {
    large(270_000).iter().for_each(|command| check(command));
}

#[test]
fn a_megabyte_of_heredoc_is_data() {
    let command = format!("cat > b <<'E'\n{}E\n", "git reset --hard\n".repeat(62_000));
    assert!(matches!(read_on_small_stack(&command, Dialect::Bash).effects[..], [Effect::Write(_)]));
}

#[test]
#[ignore = "a benchmark: needs --release"]
fn benchmark() {
    let timed = |command: &str, dialect| {
        let started = Instant::now();
        read(command, dialect, &Repo::default());
        started.elapsed()
    };
    let mut typical: Vec<_> =
        rows(BASH).iter().map(|(_, command, _)| timed(command, Dialect::Bash)).collect();
    typical.sort();
    println!(
        "table: median {:?}, 95th percentile {:?}",
        typical[typical.len() / 2],
        typical[typical.len() * 95 / 100]
    );
    for dialect in [Dialect::Bash, Dialect::PowerShell] {
        let commands = [nested(990), nested(10_000), large(250_000), large(1 << 20)].concat();
        let mut times: Vec<_> =
            commands.iter().map(|text| (timed(text, dialect), &text[..16], text.len())).collect();
        times.sort();
        println!("{dialect:?}, slowest: {:?}", &times[times.len() - 4..]);
        assert_eq!(times.last().unwrap().0.as_secs(), 0);
    }
}
