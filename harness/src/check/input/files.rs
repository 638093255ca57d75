//! Reading a file within the limit, and naming it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::limits;

pub fn open(path: &Path) -> io::Result<String> {
    text(std::fs::File::open(path)?)
}

pub fn text(from: impl Read) -> io::Result<String> {
    let mut bytes: Vec<u8> = Vec::new();
    if from.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::FILE_BYTES {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            limits::FILE_BYTES >> 20
        )));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|byte| *byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8 text: save it in that encoding"))
    })
}

pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
