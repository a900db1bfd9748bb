//! Reads one JSON value from a stream without waiting for its end or holding its bulk.

use std::io::{self, BufReader, ErrorKind, Read};

use mopup_base::text;
use serde::de::DeserializeSeed;
use serde_json::error::Category;

use super::fields::{Fields, Shape};

/// The PostToolUse event for a new 50 MB file holds its content twice.
const LIMIT_MIB: u64 = 128;

pub(super) fn read(stream: impl Read, shape: Shape) -> Result<Fields, String> {
    let checked = Checked { stream, total: 0, has_content: false, unfinished: Vec::new() };
    let mut json =
        serde_json::Deserializer::from_reader(BufReader::with_capacity(16 << 10, checked));
    match shape.deserialize(&mut json) {
        Ok(fields) if fields.is_object() => Ok(fields),
        Ok(_) => Err("the input is not a JSON object".into()),
        Err(error) => Err(match error.classify() {
            Category::Io => io::Error::from(error).to_string(),
            Category::Eof => {
                format!("the JSON is cut off at line {} column {}", error.line(), error.column())
            }
            Category::Syntax | Category::Data => format!("the input is not JSON: {error}"),
        }),
    }
}

/// Enforces the size limit and UTF-8, which serde does not check in the strings that it skips.
struct Checked<R> {
    stream: R,
    total: u64,
    has_content: bool,
    /// The start of a character that the last read cut in two.
    unfinished: Vec<u8>,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let refuse = |problem: &str| Err(io::Error::new(ErrorKind::InvalidData, problem));
        let length = self.stream.read(buffer)?;
        let chunk = &mut buffer[..length];
        if self.total == 0 {
            let mark =
                text::split_mark(chunk.utf8_chunks().next().map_or("", |it| it.valid())).0.len();
            chunk[..mark].fill(b' ');
        }
        self.total += length as u64;
        self.has_content = self.has_content || !chunk.trim_ascii().is_empty();
        if length == 0 && !self.has_content {
            return refuse("the input is empty; expected one JSON event on stdin");
        }
        if self.total > LIMIT_MIB << 20 {
            return refuse(&format!("the input is larger than the limit of {LIMIT_MIB} MiB"));
        }
        self.unfinished.extend_from_slice(chunk);
        match std::str::from_utf8(&self.unfinished) {
            Ok(_) => self.unfinished.clear(),
            Err(error) if error.error_len().is_none() => {
                _ = self.unfinished.drain(..error.valid_up_to())
            }
            Err(_) => return refuse("the input is not UTF-8"),
        }
        Ok(length)
    }
}
