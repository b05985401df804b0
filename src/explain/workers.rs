//! Spreads searches over the processor's cores. An engine keeps caches that two threads cannot share, so each piece of work
//! gets a copy of the situation.

use std::sync::{Mutex, PoisonError, mpsc};

use rayon::prelude::*;

use super::Situation;

impl Situation<'_> {
    /// The results are in the order of the items.
    pub(super) fn on_all_cores<T: Send, R: Send>(&self, items: Vec<T>, work: impl Fn(&Self, T) -> R + Sync) -> Vec<R> {
        let original = Mutex::new(self.clone());
        let copy = || original.lock().unwrap_or_else(PoisonError::into_inner).clone();
        items.into_par_iter().with_max_len(1).map(|item| work(&copy(), item)).collect()
    }

    /// Does the work on another thread, while this one hears how many changes have been tried.
    pub fn with_progress<R: Send>(&self, hear: &mut dyn FnMut(usize), work: impl FnOnce(&Self) -> R + Send) -> R {
        let own = self.clone();
        with_progress(hear, move |sender| work(&Self { tried: Some(sender), ..own }))
    }
}

/// Does the work on another thread. Each time that it sends something, this one hears how often it has.
pub fn with_progress<R: Send>(hear: &mut dyn FnMut(usize), work: impl FnOnce(mpsc::Sender<()>) -> R + Send) -> R {
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        let worker = scope.spawn(move || work(sender));
        for (earlier, ()) in receiver.iter().enumerate() {
            hear(earlier + 1);
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
