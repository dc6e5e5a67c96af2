//! Lines of JSON, and descriptors beside them, over the socket between a keeper and the arbiter or its child.

use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const ANCILLARY_BYTES: usize = rustix::cmsg_space!(ScmRights(4));

pub(super) struct Channel {
    pub(super) socket: UnixStream,
    unread: Vec<u8>,
    /// The file descriptors that have been received.
    pub(super) passed: Vec<OwnedFd>,
}

impl Channel {
    pub(super) fn new(socket: UnixStream) -> Self {
        Self { socket, unread: Vec::new(), passed: Vec::new() }
    }

    pub(super) fn send(&self, message: &impl Serialize, pass: &[BorrowedFd<'_>]) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let mut space = [MaybeUninit::uninit(); ANCILLARY_BYTES];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        if !pass.is_empty() {
            ancillary.push(SendAncillaryMessage::ScmRights(pass));
        }
        let send =
            || sendmsg(&self.socket, &[IoSlice::new(&line)], &mut ancillary, SendFlags::NOSIGNAL);
        let sent = rustix::io::retry_on_intr(send)?;
        (&self.socket).write_all(&line[sent..])
    }

    /// The next message, if a whole one has come. A closed socket is an error.
    pub(super) fn try_receive<T: DeserializeOwned>(&mut self) -> io::Result<Option<T>> {
        loop {
            if let Some(end) = memchr::memchr(b'\n', &self.unread) {
                return Ok(Some(serde_json::from_slice(self.unread.drain(..=end).as_slice())?));
            }
            let (mut bytes, mut space) = ([0; 4096], [MaybeUninit::uninit(); ANCILLARY_BYTES]);
            let mut ancillary = RecvAncillaryBuffer::new(&mut space);
            let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
            match recvmsg(&self.socket, &mut [IoSliceMut::new(&mut bytes)], &mut ancillary, flags) {
                Ok(read) if read.bytes == 0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                Ok(read) => self.unread.extend_from_slice(&bytes[..read.bytes]),
                Err(Errno::AGAIN | Errno::INTR) => return Ok(None),
                Err(error) => return Err(error.into()),
            }
            for message in ancillary.drain() {
                if let RecvAncillaryMessage::ScmRights(passed) = message {
                    self.passed.extend(passed);
                }
            }
        }
    }

    pub(super) fn receive<T: DeserializeOwned>(&mut self, deadline: Instant) -> io::Result<T> {
        loop {
            let now = Instant::now();
            if let Some(message) = self.try_receive()? {
                return Ok(message);
            }
            let left = deadline.checked_duration_since(now).ok_or(io::ErrorKind::TimedOut)?;
            let left = Timespec::try_from(left).map_err(io::Error::other)?;
            match poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], Some(&left)) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
}
