//! Locks that outlast a panic, and work that is shared among threads.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// Takes a lock, even if a thread panicked while it held it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How many cores this process may use. The count takes in a container's quota.
pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Runs `job` on this thread and on others, up to `count` in all, and returns what each gave.
pub(crate) fn on_threads<T: Send>(count: usize, job: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, &job).ok();
        let helpers: Vec<_> = (1..count).filter_map(spawn).collect();
        let own = job();
        let joined = helpers.into_iter().map(|it| it.join().unwrap_or_else(|it| resume_unwind(it)));
        [own].into_iter().chain(joined).collect()
    })
}
