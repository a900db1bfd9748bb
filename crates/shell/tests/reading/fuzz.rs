//! Splices the tables' commands together at random. Nothing may panic, overflow or name a relative path.

use mopup_shell::{Dialect, Effect, read};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::limits::on_small_stack;
use crate::table::{BASH, POWERSHELL, rows};
use crate::worlds::Repo;

const SCRAPS: [&str; 24] = [
    "'", "\"", "`", "$(", "${", "$((", "(", ")", "{", "}", "[", "]", "\\", "\n", "é", "<<", "-",
    "--", " ", "$", "|", "&", "\0", "=",
];

fn fuzz(cases: u32, seed: u64) {
    let corpus: Vec<Vec<char>> = [rows(BASH), rows(POWERSHELL)]
        .concat()
        .iter()
        .map(|(_, command, _)| command.chars().collect())
        .collect();
    let piece = (0..corpus.len(), 0..60_usize, 0..120_usize, 0..SCRAPS.len() * 2).prop_map(
        |(row, start, length, scrap)| {
            let text: String =
                corpus[row].iter().skip(start.saturating_sub(30)).take(length).collect();
            text + SCRAPS.get(scrap).unwrap_or(&"; ")
        },
    );
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&prop::collection::vec(piece, 1..5), |pieces| {
        for dialect in [Dialect::Bash, Dialect::PowerShell] {
            for effect in read(&pieces.concat(), dialect, &Repo::default()).effects {
                if let Effect::Write(write) = effect {
                    prop_assert!(write.path.has_root());
                }
            }
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn spliced_commands_get_an_answer() {
    on_small_stack(|| fuzz(1_000, 1));
}

#[test]
#[ignore = "takes minutes: needs --release"]
fn long_run() {
    on_small_stack(|| fuzz(800_000, 3));
}
