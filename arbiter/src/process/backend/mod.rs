//! The two ways to run a child process, behind the same few names.
//!
//! Linux has its own, which is faster and has the keeper, the sandbox and fair clocks. Every other
//! system gets the portable one, and so does Linux under the feature `portable`, for its tests.

mod pipes;
mod reading;

cfg_select! {
    all(target_os = "linux", not(feature = "portable")) => {
        mod linux;
        use self::linux as chosen;
    }
    _ => {
        mod portable;
        use self::portable as chosen;
    }
}

pub(crate) use self::chosen::{
    Cores, Keepers, MEASURES_CPU_PER_MOVE, Process, WAIT_SLACK, WITHOUT_KEEPER, allowed_cores,
    counts_core_waits, has_threads_to_spare, keep, max_jobs, memory_kills, work_of_this_thread,
};
pub(crate) use self::pipes::{Output, Pipes};
pub(crate) use self::reading::Reading;
#[cfg(test)]
pub(crate) use self::reading::{ProcessReading, Reaped, SchedStat, Thread};
