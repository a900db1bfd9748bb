//! Added to each mutated crate. The tests clear the environment, so the switch is a file in the
//! sandbox's own `/tmp`. It holds a mutant's number, or 0 to note which mutants are reached.

use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

static CHOSEN: LazyLock<usize> =
    LazyLock::new(|| std::fs::read_to_string("/tmp/mutant").unwrap().trim().parse().unwrap());
static IS_NOTED: [AtomicBool; 3 << 16] = [const { AtomicBool::new(false) }; 3 << 16];

pub fn on(number: usize) -> bool {
    note(number);
    *CHOSEN == number
}

/// Notes which way the original code went at a mutant, and passes that on.
pub fn went(number: usize, way: bool) -> bool {
    note(number + ((1 + usize::from(way)) << 16));
    way
}

fn note(sign: usize) {
    if *CHOSEN == 0 && !IS_NOTED[sign].swap(true, Ordering::Relaxed) {
        let notes = std::fs::File::options().append(true).open("/tmp/reached");
        _ = notes.and_then(|mut notes| notes.write_all(format!("{sign}\n").as_bytes()));
    }
}

/// Gives a function that returns `impl Iterator` one type for its mutant and for its own body.
pub fn instead<T>(
    mutant: Option<Vec<T>>,
    original: impl Iterator<Item = T>,
) -> impl Iterator<Item = T> {
    let original = mutant.is_none().then_some(original);
    mutant.into_iter().flatten().chain(original.into_iter().flatten())
}
