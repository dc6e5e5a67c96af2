//! Waiting, for a bounded time, for whichever of a program's stdout and stderr has something.
//!
//! Unix can `poll` pipes, which spares each move a thread's waking. Windows needs the threads.

cfg_select! {
    all(unix, not(feature = "portable")) => {
        mod polled;
        pub(super) use self::polled::Outputs;
    }
    _ => {
        mod threaded;
        pub(super) use self::threaded::Outputs;
    }
}
