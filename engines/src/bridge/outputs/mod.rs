//! Reads a program's stdout and stderr together, with a timeout.
//!
//! Unix can `poll` pipes, which saves a thread wake-up on each move. Windows needs the threads.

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
