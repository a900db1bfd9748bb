//! Questions that may never be answered.

use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The answers for all `items` but those whose question takes longer than `deadline`. The thread
/// that waits for one of these is handed to `abandon`, and a new one goes on with the rest.
pub(super) fn each_unless_blocked<Item: Send + 'static, Answer: Send + 'static>(
    items: Vec<Item>,
    deadline: Duration,
    ask: fn(Item) -> Answer,
    abandon: impl Fn(&JoinHandle<()>),
) -> Option<Vec<Answer>> {
    let (mut left, mut answers) = (items.into_iter(), Vec::new());
    while left.len() > 0 {
        let (queue, (sender, receiver)) = (Arc::new(Mutex::new(left)), mpsc::channel());
        let shared = queue.clone();
        let next = move || shared.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = move || std::iter::from_fn(next).for_each(|item| _ = sender.send(ask(item)));
        let asking = thread::Builder::new().spawn(work).ok()?;
        answers.extend(std::iter::from_fn(|| receiver.recv_timeout(deadline).ok()));
        left = std::mem::take(&mut *queue.lock().unwrap_or_else(PoisonError::into_inner));
        abandon(&asking);
        answers.extend(receiver.try_iter());
    }
    Some(answers)
}

#[test]
fn one_that_blocks_costs_only_its_own_answer() {
    let ask = |number: u32| {
        if number % 3 == 1 {
            thread::sleep(Duration::from_secs(3600));
        }
        number
    };
    let answers = each_unless_blocked((0..6).collect(), Duration::from_millis(500), ask, |_| {});
    assert_eq!(answers.unwrap(), [0, 2, 3, 5]);
}
