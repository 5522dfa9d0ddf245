//! Messages in a byte stream: a `Content-Length` header, an empty line, a body.

use std::io;

use bytes::{Buf, Bytes, BytesMut};
use tokio_util::codec::Decoder;

const LENGTH: &[u8] = b"content-length:";
const MAX_HEADER_BYTES: usize = 8 * 1024;
/// Stray text without a line end is passed on in pieces of this size.
const MAX_LINE_BYTES: usize = 64 * 1024;

#[derive(Debug, PartialEq, Eq)]
pub enum Frame {
    Message(Bytes),
    /// Text that is no part of the protocol, such as a banner.
    Stray(Bytes),
}

/// Each message reads on from the server's name.
#[derive(Debug, thiserror::Error)]
pub enum FramingError {
    #[error("announced a message of {size} bytes, and maxMessageBytes is {limit}")]
    TooLarge { size: u64, limit: u64 },
    #[error("wrote a header that does not end")]
    EndlessHeader,
    #[error("wrote more than {0} bytes on stdout that are no protocol message")]
    EndlessStray(u64),
    #[error("wrote a Content-Length that is no number: {0:?}")]
    BadLength(String),
    #[error("could not be read: {0}")]
    Io(#[from] io::Error),
}

pub fn frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// Never holds more than the bytes that have arrived, whatever a header says.
pub struct Framer {
    limit: u64,
    /// Stray bytes since the last message.
    stray: u64,
    expecting: Expecting,
}

#[derive(Clone, Copy)]
enum Expecting {
    Length,
    EmptyLine { body: usize, header_bytes: usize },
    Body(usize),
}

impl Framer {
    pub fn new(limit: u64) -> Self {
        Self { limit, stray: 0, expecting: Expecting::Length }
    }

    fn length(&self, digits: &[u8]) -> Result<usize, FramingError> {
        let digits = String::from_utf8_lossy(digits.trim_ascii());
        let size = digits.parse().map_err(|_| FramingError::BadLength(digits.chars().take(40).collect()))?;
        if size > self.limit { Err(FramingError::TooLarge { size, limit: self.limit }) } else { Ok(size as usize) }
    }

    /// Takes `count` bytes as stray text. Blank text and the one other header of the protocol are not worth a frame.
    fn stray(&mut self, buffer: &mut BytesMut, count: usize) -> Result<Option<Frame>, FramingError> {
        self.stray += count as u64;
        if self.stray > self.limit {
            return Err(FramingError::EndlessStray(self.limit));
        }
        let text = buffer.split_to(count).freeze();
        let harmless = text.trim_ascii().is_empty() || starts_with(&text, b"content-type:");
        Ok((!harmless).then_some(Frame::Stray(text)))
    }
}

fn starts_with(text: &[u8], lower_case: &[u8]) -> bool {
    text.get(..lower_case.len()).is_some_and(|start| start.eq_ignore_ascii_case(lower_case))
}

impl Decoder for Framer {
    type Item = Frame;
    type Error = FramingError;

    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<Frame>, FramingError> {
        loop {
            let line_end = || memchr::memchr(b'\n', buffer).map(|at| at + 1);
            match self.expecting {
                Expecting::Body(size) if buffer.len() < size => return Ok(None),
                Expecting::Body(size) => {
                    (self.expecting, self.stray) = (Expecting::Length, 0);
                    return Ok(Some(Frame::Message(buffer.split_to(size).freeze())));
                }
                Expecting::EmptyLine { body, header_bytes } => {
                    let end = line_end();
                    let header_bytes = header_bytes + end.unwrap_or(buffer.len());
                    if header_bytes > MAX_HEADER_BYTES {
                        return Err(FramingError::EndlessHeader);
                    }
                    let Some(end) = end else { return Ok(None) };
                    let empty = buffer.split_to(end).trim_ascii().is_empty();
                    self.expecting =
                        if empty { Expecting::Body(body) } else { Expecting::EmptyLine { body, header_bytes } };
                }
                Expecting::Length => {
                    let end = line_end();
                    let line = &buffer[..end.unwrap_or(buffer.len())];
                    let header = memchr::memchr2_iter(b'c', b'C', line).find(|&at| starts_with(&line[at..], LENGTH));
                    let stray = match (header, end) {
                        (Some(0), Some(end)) => {
                            let body = self.length(&line[LENGTH.len()..])?;
                            self.expecting = Expecting::EmptyLine { body, header_bytes: end };
                            buffer.advance(end);
                            continue;
                        }
                        (Some(0), None) if line.len() > MAX_HEADER_BYTES => return Err(FramingError::EndlessHeader),
                        (Some(0), None) => return Ok(None),
                        (Some(count), _) | (None, Some(count)) => count,
                        // What is kept back may be the start of a header.
                        (None, None) if line.len() > MAX_LINE_BYTES => line.len() - LENGTH.len(),
                        (None, None) => return Ok(None),
                    };
                    if let Some(frame) = self.stray(buffer, stray)? {
                        return Ok(Some(frame));
                    }
                }
            }
        }
    }

    /// A last line without its end may be the only thing that the program had to say.
    fn decode_eof(&mut self, buffer: &mut BytesMut) -> Result<Option<Frame>, FramingError> {
        match (self.decode(buffer)?, self.expecting) {
            (None, Expecting::Length) => self.stray(buffer, buffer.len()),
            (frame, _) => Ok(frame),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The bodies and the stray text in `stream`, when it arrives `step` bytes at a time.
    fn read(stream: &[u8], step: usize, limit: u64) -> Result<(Vec<Vec<u8>>, Vec<u8>), String> {
        let (mut framer, mut buffer) = (Framer::new(limit), BytesMut::new());
        let (mut bodies, mut stray) = (Vec::new(), Vec::new());
        for piece in stream.chunks(step) {
            buffer.extend_from_slice(piece);
            while let Some(frame) = framer.decode(&mut buffer).map_err(|error| error.to_string())? {
                match frame {
                    Frame::Message(body) => bodies.push(body.to_vec()),
                    Frame::Stray(text) => stray.extend(text),
                }
            }
        }
        Ok((bodies, stray))
    }

    #[test]
    fn careless_framing_is_recovered() {
        for (stream, stray) in [
            ("Welcome!\nContent-Length: 2\r\n\r\n{}", "Welcome!\n"),
            ("\u{feff}Content-Length: 2\r\n\r\n{}", "\u{feff}"),
            ("\x1b[0mContent-Length: 2\r\n\r\n{}\n", "\x1b[0m"),
            ("content-length:2\n\n{}\r\n", ""),
            ("Content-Type: a/b\r\nContent-Length: 2\r\nX: y\r\n\r\n{}", ""),
        ] {
            assert_eq!(read(stream.as_bytes(), 1000, 100), Ok((vec![b"{}".to_vec()], stray.into())), "{stream:?}");
        }
    }

    #[test]
    fn what_cannot_be_a_message_is_refused_early() {
        for (stream, error) in [
            ("Content-Length: 100000000000\r\n".into(), "announced a message of 100000000000 bytes"),
            ("Content-Length: -1\r\n".into(), "no number"),
            (format!("Content-Length: {}", "1".repeat(9000)), "does not end"),
            (format!("Content-Length: 2\r\n{}", "X: y\r\n".repeat(2000)), "does not end"),
            ("x".repeat(200_000), "no protocol message"),
            ("\n".repeat(200_000), "no protocol message"),
        ] {
            assert!(read(stream.as_bytes(), 4096, 100_000).unwrap_err().contains(error), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn bodies_survive_any_junk_and_any_split(
            messages in prop::collection::vec(("[ -~\n\r\x1b\u{feff}]{0,20}", any::<Vec<u8>>()), 0..6),
            step in 1usize..50,
        ) {
            // Every other body holds a header of its own.
            let nest = |(index, (_, body)): (usize, &(String, Vec<u8>))| if index % 2 == 0 { frame(body) } else { body.clone() };
            let bodies: Vec<_> = messages.iter().enumerate().map(nest).collect();
            let parts = messages.iter().zip(&bodies).flat_map(|((junk, _), body)| [junk.clone().into_bytes(), frame(body)]);
            prop_assert_eq!(read(&parts.flatten().collect::<Vec<_>>(), step, 1000).unwrap().0, bodies);
        }

        #[test]
        fn what_is_held_back_stays_within_the_limits(
            runs in prop::collection::vec(("(?i:content-length:)|[0-9]{1,5}|\r?\n|[c x]", prop_oneof![4 => Just(1), 1 => 1..9_000usize]), 0..12),
            step in 500usize..9_000,
        ) {
            let stream = String::from_iter(runs.iter().map(|(piece, times)| piece.repeat(*times)));
            let (mut framer, mut buffer) = (Framer::new(100_000), BytesMut::new());
            for piece in stream.as_bytes().chunks(step) {
                buffer.extend_from_slice(piece);
                loop {
                    match framer.decode(&mut buffer) {
                        Ok(Some(_)) => {}
                        Ok(None) => break,
                        Err(_) => return Ok(()),
                    }
                }
                let most = if let Expecting::Body(size) = framer.expecting { size } else { MAX_LINE_BYTES };
                prop_assert!(buffer.len() <= most);
            }
        }

        #[test]
        fn no_input_gives_a_body_past_the_limit(stream in "(Content-Length: ?[0-9]{1,2}\r?\n|\r?\n|[ -~]{0,9}){0,30}", step in 1usize..50) {
            let bodies = read(stream.as_bytes(), step, 50).map(|(bodies, _)| bodies).unwrap_or_default();
            prop_assert!(bodies.iter().all(|body| body.len() <= 50));
        }
    }
}
