//! Shares a probe of many processes between a few threads.

use std::num::NonZero;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{iter, thread};

/// Below this many items for each, a thread costs more than it saves.
const LEAST_PER_THREAD: usize = 100;
const MOST_THREADS: usize = 4;
const BATCH: usize = 16;

static THREADS: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS));

/// `items.iter().filter_map(probe).collect()`, in the same order.
pub fn spread<'a, T: Sync, R: Send>(
    items: &'a [T],
    probe: impl Fn(&'a T) -> Option<R> + Sync,
) -> Vec<R> {
    if items.len() < 2 * LEAST_PER_THREAD {
        return items.iter().filter_map(probe).collect();
    }
    // Each takes a batch whenever it is free, so a thread that starts late holds nobody up.
    let batches = Mutex::new(items.chunks(BATCH).enumerate());
    let take = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
    let run = || -> Vec<(usize, Vec<R>)> {
        let probe_all =
            |(place, batch): (_, &'a [T])| (place, batch.iter().filter_map(&probe).collect());
        iter::from_fn(take).map(probe_all).collect()
    };
    let mut found = thread::scope(|scope| {
        // A machine that is full of leaks may have no thread left to give.
        let others: Vec<_> = (1..THREADS.min(items.len() / LEAST_PER_THREAD))
            .filter_map(|_| thread::Builder::new().spawn_scoped(scope, run).ok())
            .collect();
        let mut found = run();
        for other in others {
            found.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        found
    });
    found.sort_unstable_by_key(|(place, _)| *place);
    found.into_iter().flat_map(|(_, batch)| batch).collect()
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
