//! Pipes that never block, made of ones that do: a thread for each moves bytes between the real
//! pipe and a bounded queue.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::process::backend::pipes::Pipes;

/// What a queue holds, and what its thread moves at a time.
const QUEUE_BYTES: usize = 32 << 10;

#[derive(Clone, Copy)]
pub(super) enum Lane {
    Stdin,
    Stdout,
    Stderr,
}

#[derive(Default)]
struct Queue {
    bytes: VecDeque<u8>,
    /// Whether either of its ends has let go. What it still holds can be taken.
    closed: bool,
}

impl Queue {
    fn can_give(&self) -> bool {
        self.closed || !self.bytes.is_empty()
    }

    fn can_take(&self) -> bool {
        self.closed || self.bytes.len() < QUEUE_BYTES
    }
}

/// One process's three queues. They share a lock, so that one wait can be for any of them.
#[derive(Default)]
pub(super) struct Relay {
    queues: Mutex<[Queue; 3]>,
    changed: Condvar,
}

impl Relay {
    /// Has a thread copy from `pipe`, and returns where its bytes arrive.
    pub(super) fn reader(
        self: &Arc<Self>,
        lane: Lane,
        mut pipe: impl Read + Send + 'static,
    ) -> io::Result<End> {
        self.serve(lane, move |mut queue| {
            let mut bytes = vec![0; QUEUE_BYTES];
            loop {
                queue.wait_until(Queue::can_take);
                match pipe.read(&mut bytes) {
                    Ok(0) => return Ok(()),
                    Ok(count) => queue.put(&bytes[..count])?,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                }
            }
        })
    }

    /// Has a thread copy to `pipe`, and returns where to put its bytes.
    pub(super) fn writer(self: &Arc<Self>, mut pipe: impl Write + Send + 'static) -> io::Result<End> {
        self.serve(Lane::Stdin, move |mut queue| {
            let mut bytes = vec![0; QUEUE_BYTES];
            loop {
                queue.wait_until(Queue::can_give);
                match queue.read(&mut bytes)? {
                    0 => return Ok(()),
                    count => pipe.write_all(&bytes[..count])?,
                }
            }
        })
    }

    /// The thread is not joined, since a process that escaped its group may hold the pipe open.
    /// However `copy` ends, the other end finds the queue closed.
    fn serve(
        self: &Arc<Self>,
        lane: Lane,
        copy: impl FnOnce(End) -> io::Result<()> + Send + 'static,
    ) -> io::Result<End> {
        let [ours, theirs] = [(); 2].map(|()| End { relay: Arc::clone(self), lane });
        thread::Builder::new().name("pipe".into()).stack_size(1 << 17).spawn(|| copy(theirs))?;
        Ok(ours)
    }

    /// Waits until one of the `wanted` queues is ready or closed, and says which are.
    pub(super) fn wait(&self, wanted: Pipes, timeout: Duration) -> Pipes {
        let ready = |[stdin, stdout, stderr]: &[Queue; 3]| Pipes {
            stdin: wanted.stdin && stdin.can_take(),
            stdout: wanted.stdout && stdout.can_give(),
            stderr: wanted.stderr && stderr.can_give(),
        };
        ready(&self.wait_until(timeout, |queues| ready(queues) != Pipes::default()))
    }

    /// Whether nothing more will come into `lane`, or does not within `timeout`.
    pub(super) fn await_close(&self, lane: Lane, timeout: Duration) -> bool {
        self.wait_until(timeout, |queues| queues[lane as usize].closed)[lane as usize].closed
    }

    fn lock(&self) -> MutexGuard<'_, [Queue; 3]> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_until(
        &self,
        timeout: Duration,
        holds: impl Fn(&[Queue; 3]) -> bool,
    ) -> MutexGuard<'_, [Queue; 3]> {
        let waited = self.changed.wait_timeout_while(self.lock(), timeout, |all| !holds(all));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

/// One end of a queue. Dropping it closes the queue.
pub(crate) struct End {
    relay: Arc<Relay>,
    lane: Lane,
}

impl End {
    /// Adds as much as there is room for. A closed queue is an error.
    pub(super) fn offer(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(QUEUE_BYTES.saturating_sub(self.backlog()));
        self.put(&bytes[..count]).map(|()| count)
    }

    /// The bytes that the queue holds.
    pub(super) fn backlog(&self) -> usize {
        self.relay.lock()[self.lane as usize].bytes.len()
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.change(|queue| match queue.closed {
            true => Err(io::ErrorKind::BrokenPipe.into()),
            false => queue.bytes.write_all(bytes),
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let result = change(&mut self.relay.lock()[self.lane as usize]);
        self.relay.changed.notify_all();
        result
    }

    fn wait_until(&self, holds: fn(&Queue) -> bool) {
        let lane = self.lane as usize;
        drop(self.relay.changed.wait_while(self.relay.lock(), |queues| !holds(&queues[lane])));
    }
}

/// As with a pipe that does not block, an empty queue is `WouldBlock` until it is closed.
impl Read for End {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.change(|queue| match queue.can_give() {
            true => {
                queue.bytes.make_contiguous();
                queue.bytes.read(into)
            }
            false => Err(io::ErrorKind::WouldBlock.into()),
        })
    }
}

impl Drop for End {
    fn drop(&mut self) {
        self.change(|queue| queue.closed = true);
    }
}
