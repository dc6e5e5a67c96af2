//! Having a child on this thread's core take it over as soon as it is written to.
//!
//! From Linux 6.12, a thread that wakes preempts one that has asked for longer time slices. The
//! child has then answered by the time that the write returns, with no call to yield.

use std::cell::Cell;

/// Longer than the usual slice, which is at most 3 ms.
const LONG_SLICE_NS: u64 = 10_000_000;

thread_local! {
    /// Whether this thread has asked for long slices, and if so whether it got them.
    static IS_LONG: Cell<Option<bool>> = const { Cell::new(None) };
}

/// Lengthens this thread's slices, and returns whether the system could.
pub(super) fn lengthen() -> bool {
    let is_long = IS_LONG.get().unwrap_or_else(|| {
        set(LONG_SLICE_NS);
        attributes().is_some_and(|now| now.sched_runtime == LONG_SLICE_NS)
    });
    IS_LONG.set(Some(is_long));
    is_long
}

/// Gives this thread the usual slices again. Whatever it starts would inherit the long ones.
pub(super) fn restore() {
    if IS_LONG.take() == Some(true) {
        set(0);
    }
}

/// This thread's scheduling, unless it has been given a policy of its own.
fn attributes() -> Option<libc::sched_attr> {
    let size = size_of::<libc::sched_attr>();
    // SAFETY: zeroes are a valid `sched_attr`, and the call writes at most `size` bytes to it.
    let (status, attributes) = unsafe {
        let mut attributes: libc::sched_attr = std::mem::zeroed();
        (libc::syscall(libc::SYS_sched_getattr, 0, &raw mut attributes, size, 0), attributes)
    };
    (status == 0 && attributes.sched_policy == libc::SCHED_OTHER as u32).then_some(attributes)
}

/// Asks for slices of this length, or with 0 for the usual ones.
fn set(nanoseconds: u64) {
    if let Some(attributes) = attributes() {
        let attributes = libc::sched_attr { sched_runtime: nanoseconds, ..attributes };
        // SAFETY: the call only reads the attributes. If it fails, nothing has changed.
        unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0) };
    }
}
