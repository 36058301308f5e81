//! Frames over a Unix socket: a JSON message, a body of raw bytes and perhaps descriptors.

use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, send, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::deadline::Deadline;

/// Starts every frame. No UTF-8 text has this byte, so a dying runtime's message is never a frame.
const MAGIC: u8 = 0xff;
/// The magic byte, then the lengths of the message and of the body.
const HEADER_BYTES: usize = 9;
/// The most descriptors that one frame carries.
pub(crate) const MAX_DESCRIPTORS: usize = 32;
const READ_BYTES: usize = 4096;

/// One end of a connection. With a deadline no call outlasts it; without one, calls block.
#[derive(Debug)]
pub(crate) struct Channel<S> {
    socket: S,
    received: Vec<u8>,
    descriptors: Vec<OwnedFd>,
}

#[derive(Debug)]
pub(crate) struct Frame<M> {
    pub(crate) message: M,
    pub(crate) body: Vec<u8>,
    pub(crate) descriptors: Vec<OwnedFd>,
}

/// Why a frame could not be sent or received.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The deadline passed, or the call was cancelled.
    Late,
    /// The frame is larger than the receiver allows.
    TooLarge,
    /// The other end has gone or makes no sense. This is what it said last, outside any frame.
    Gone(String),
}

impl<S: AsFd> Channel<S> {
    pub(crate) fn new(socket: S) -> Self {
        Self { socket, received: Vec::new(), descriptors: Vec::new() }
    }

    pub(crate) fn send(
        &self,
        message: &impl Serialize,
        body: &[u8],
        descriptors: &[BorrowedFd<'_>],
        deadline: Option<&Deadline<'_>>,
    ) -> Result<(), Fault> {
        let mut frame = vec![MAGIC; HEADER_BYTES];
        serde_json::to_writer(&mut frame, message)
            .map_err(|error| Fault::Gone(error.to_string()))?;
        for (place, length) in [(1, frame.len() - HEADER_BYTES), (5, body.len())] {
            let length = u32::try_from(length).map_err(|_| Fault::TooLarge)?;
            frame[place..place + 4].copy_from_slice(&length.to_le_bytes());
        }
        frame.extend_from_slice(body);

        let flags = SendFlags::NOSIGNAL
            | if deadline.is_some() { SendFlags::DONTWAIT } else { SendFlags::empty() };
        let mut sent = 0;
        while sent < frame.len() {
            // A worker may not call `sendmsg`, so that it cannot pass a descriptor on.
            let result = if sent > 0 || descriptors.is_empty() {
                send(&self.socket, &frame[sent..], flags)
            } else {
                let mut space =
                    [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
                let mut control = SendAncillaryBuffer::new(&mut space);
                control.push(SendAncillaryMessage::ScmRights(descriptors));
                sendmsg(&self.socket, &[IoSlice::new(&frame)], &mut control, flags)
            };
            match result {
                Ok(count) => sent += count,
                Err(Errno::AGAIN | Errno::INTR) => self.wait(PollFlags::OUT, deadline)?,
                Err(_) => return Err(Fault::Gone(String::new())),
            }
        }
        Ok(())
    }

    /// Takes the next frame, refusing one over `max_bytes` before reading it.
    pub(crate) fn receive<M: DeserializeOwned>(
        &mut self,
        max_bytes: usize,
        deadline: Option<&Deadline<'_>>,
    ) -> Result<Frame<M>, Fault> {
        if !self.fill(HEADER_BYTES, deadline)? || self.received[0] != MAGIC {
            self.fill(READ_BYTES, deadline)?;
            return Err(Fault::Gone(String::from_utf8_lossy(&self.received).into_owned()));
        }
        let [message_bytes, body_bytes] = [1, 5].map(|at| {
            u32::from_le_bytes(std::array::from_fn(|index| self.received[at + index])) as usize
        });
        if message_bytes.saturating_add(body_bytes) > max_bytes {
            return Err(Fault::TooLarge);
        }
        let (middle, end) =
            (HEADER_BYTES + message_bytes, HEADER_BYTES + message_bytes + body_bytes);
        if !self.fill(end, deadline)? {
            return Err(Fault::Gone(String::new()));
        }
        let message = serde_json::from_slice(&self.received[HEADER_BYTES..middle])
            .map_err(|error| Fault::Gone(format!("a malformed message: {error}")))?;
        let body = self.received[middle..end].to_vec();
        self.received.drain(..end);
        Ok(Frame { message, body, descriptors: std::mem::take(&mut self.descriptors) })
    }

    /// Reads until `wanted` bytes are at hand. Gives false if the other end closes first.
    fn fill(&mut self, wanted: usize, deadline: Option<&Deadline<'_>>) -> Result<bool, Fault> {
        let mut chunk = Vec::new();
        while self.received.len() < wanted {
            self.wait(PollFlags::IN, deadline)?;
            chunk.resize((wanted - self.received.len()).clamp(READ_BYTES, 64 * READ_BYTES), 0);
            let mut space =
                [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
            let mut control = RecvAncillaryBuffer::new(&mut space);
            // The kernel ends a read with the first frame that brings descriptors, so those at hand
            // belong to the latest frame.
            match recvmsg(
                &self.socket,
                &mut [IoSliceMut::new(&mut chunk)],
                &mut control,
                RecvFlags::CMSG_CLOEXEC,
            ) {
                Ok(read) if read.bytes > 0 => self.received.extend_from_slice(&chunk[..read.bytes]),
                Err(Errno::INTR) => {}
                _ => return Ok(false),
            }
            for message in control.drain() {
                if let RecvAncillaryMessage::ScmRights(descriptors) = message {
                    self.descriptors.extend(descriptors);
                }
            }
        }
        Ok(true)
    }

    fn wait(&self, event: PollFlags, deadline: Option<&Deadline<'_>>) -> Result<(), Fault> {
        let Some(deadline) = deadline else { return Ok(()) };
        loop {
            let patience = deadline.next_wait().ok_or(Fault::Late)?;
            let timeout = Timespec { tv_sec: 0, tv_nsec: patience.subsec_nanos().into() };
            if let Ok(1..) = poll(&mut [PollFd::new(&self.socket, event)], Some(&timeout)) {
                return Ok(());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::unix::net::UnixStream;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn receive_after(bytes: &[u8]) -> Result<Frame<String>, Fault> {
        let (mut near, far) = UnixStream::pair().unwrap();
        near.write_all(bytes).unwrap();
        drop(near);
        Channel::new(far).receive(100, None)
    }

    #[test]
    fn text_outside_a_frame_is_the_last_words() {
        let words = "memory allocation of 8 bytes failed\n";
        assert_eq!(receive_after(words.as_bytes()).unwrap_err(), Fault::Gone(words.into()));
    }

    #[test]
    fn an_oversized_frame_is_refused_unread() {
        assert_eq!(receive_after(&[MAGIC; HEADER_BYTES]).unwrap_err(), Fault::TooLarge);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn frames_arrive_whole_and_in_order(frames in prop::collection::vec((".*", prop::collection::vec(any::<u8>(), 0..6000)), 0..5)) {
            let (near, far) = UnixStream::pair().unwrap();
            let (near, mut far) = (Channel::new(near), Channel::new(far));
            frames.iter().for_each(|(message, body)| near.send(message, body, &[], None).unwrap());
            for (message, body) in frames {
                let frame = far.receive::<String>(usize::MAX, None).unwrap();
                prop_assert_eq!((frame.message, frame.body), (message, body));
            }
        }

        #[test]
        fn a_cut_frame_is_a_fault(cut in 0..14usize) {
            let frame = [&[MAGIC, 3, 0, 0, 0, 2, 0, 0, 0][..], b"\"a\"", b"bc"].concat();
            prop_assert_eq!(receive_after(&frame).unwrap().body, b"bc");
            prop_assert!(matches!(receive_after(&frame[..cut]), Err(Fault::Gone(_))));
        }
    }
}
