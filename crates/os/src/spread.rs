//! Shares a probe of many processes between a few threads.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

/// Below this many items for each, a thread costs more than it saves.
const LEAST_PER_THREAD: usize = 250;
const MOST_THREADS: usize = 4;

static THREADS: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS));

/// `items.iter().filter_map(probe).collect()`, in the same order.
pub fn spread<'a, T: Sync, R: Send>(
    items: &'a [T],
    probe: impl Fn(&'a T) -> Option<R> + Sync,
) -> Vec<R> {
    let run = |part: &'a [T]| part.iter().filter_map(&probe).collect::<Vec<R>>();
    if items.len() < 2 * LEAST_PER_THREAD {
        return run(items);
    }
    let mut parts = items.chunks(items.len().div_ceil(*THREADS).max(LEAST_PER_THREAD));
    let own = parts.next().unwrap_or_default();
    thread::scope(|scope| {
        let others: Vec<_> = parts
            .map(|part| (part, thread::Builder::new().spawn_scoped(scope, move || run(part))))
            .collect();
        let mut found = run(own);
        for (part, other) in others {
            found.extend(match other {
                Ok(other) => other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                // A machine that is full of leaks may have no thread left to give.
                Err(_) => run(part),
            });
        }
        found
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn nothing_is_lost_or_reordered() {
        for length in [0, 7, 500, 1001] {
            let items: Vec<u32> = (0..length).collect();
            let odd = |item: &u32| (item % 2 == 1).then_some(*item);
            assert_eq!(super::spread(&items, odd), Vec::from_iter(items.iter().filter_map(odd)));
        }
    }
}
