//! Pipes that never block, made of ones that do: a thread for each moves bytes between the real
//! pipe and a bounded queue.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::monitor::Stream;
use crate::process::backend::pipes::Pipes;
use crate::sync::lock;

/// A queue's capacity, and the most that its thread moves at a time.
const QUEUE_BYTES: usize = 32 << 10;

#[derive(Default)]
struct Queue {
    bytes: VecDeque<u8>,
    /// Whether either end has been dropped. The bytes that remain can still be read.
    closed: bool,
}

impl Queue {
    fn is_readable(&self) -> bool {
        self.closed || !self.bytes.is_empty()
    }

    fn is_writable(&self) -> bool {
        self.closed || self.bytes.len() < QUEUE_BYTES
    }
}

/// One process's queues, in `Stream` order. They share a lock, so one wait can be for any of them.
#[derive(Default)]
pub(super) struct Relay {
    queues: Mutex<[Queue; 3]>,
    changed: Condvar,
}

impl Relay {
    /// Has a thread copy from `pipe`, and returns where its bytes arrive.
    pub(super) fn reader(
        self: &Arc<Self>,
        stream: Stream,
        mut pipe: impl Read + Send + 'static,
    ) -> io::Result<End> {
        self.serve(stream, move |mut queue| {
            let mut bytes = vec![0; QUEUE_BYTES];
            loop {
                queue.wait_until(Queue::is_writable);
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
    pub(super) fn writer(
        self: &Arc<Self>,
        mut pipe: impl Write + Send + 'static,
    ) -> io::Result<End> {
        self.serve(Stream::Stdin, move |mut queue| {
            let mut bytes = vec![0; QUEUE_BYTES];
            loop {
                queue.wait_until(Queue::is_readable);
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
        stream: Stream,
        copy: impl FnOnce(End) -> io::Result<()> + Send + 'static,
    ) -> io::Result<End> {
        let [ours, theirs] = [(); 2].map(|()| End { relay: Arc::clone(self), stream });
        thread::Builder::new().name("pipe".into()).stack_size(1 << 17).spawn(|| copy(theirs))?;
        Ok(ours)
    }

    /// Waits until one of the `wanted` queues is ready or closed, and says which are.
    pub(super) fn wait(&self, wanted: Pipes, timeout: Duration) -> Pipes {
        let ready = |[stdin, stdout, stderr]: &[Queue; 3]| Pipes {
            stdin: wanted.stdin && stdin.is_writable(),
            stdout: wanted.stdout && stdout.is_readable(),
            stderr: wanted.stderr && stderr.is_readable(),
        };
        ready(&self.wait_until(timeout, |queues| ready(queues) != Pipes::default()))
    }

    /// Waits up to `timeout` for the queue of `stream` to close, and says whether it has.
    pub(super) fn await_close(&self, stream: Stream, timeout: Duration) -> bool {
        self.wait_until(timeout, |queues| queues[stream as usize].closed)[stream as usize].closed
    }

    fn lock(&self) -> MutexGuard<'_, [Queue; 3]> {
        lock(&self.queues)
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
    stream: Stream,
}

impl End {
    /// Adds as much as there is room for. A closed queue is an error.
    pub(super) fn offer(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(QUEUE_BYTES.saturating_sub(self.backlog()));
        self.put(&bytes[..count]).map(|()| count)
    }

    pub(super) fn backlog(&self) -> usize {
        self.relay.lock()[self.stream as usize].bytes.len()
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.change(|queue| match queue.closed {
            true => Err(io::ErrorKind::BrokenPipe.into()),
            false => queue.bytes.write_all(bytes),
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let result = change(&mut self.relay.lock()[self.stream as usize]);
        self.relay.changed.notify_all();
        result
    }

    fn wait_until(&self, holds: fn(&Queue) -> bool) {
        let stream = self.stream as usize;
        drop(self.relay.changed.wait_while(self.relay.lock(), |queues| !holds(&queues[stream])));
    }
}

/// As with a pipe that does not block, an empty queue is `WouldBlock` until it is closed.
impl Read for End {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.change(|queue| match queue.is_readable() {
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
