//! Reading a file within the limit, and naming it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::limits;
use crate::spec::shortened;

pub fn open(path: &Path) -> io::Result<String> {
    text(bytes(std::fs::File::open(path)?)?)
}

/// One more than the limit, if there are.
pub fn bytes(from: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    from.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn text(bytes: Vec<u8>) -> io::Result<String> {
    if bytes.len() > limits::FILE_BYTES {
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

/// Of a chart's or a kustomization's own file. If that is broken, helm or kustomize will say how.
pub fn data(path: &Path) -> Json {
    open(path).ok().and_then(|text| yaml(&text)).unwrap_or_default()
}

/// The first document.
pub fn yaml(text: &str) -> Option<Json> {
    let piece = super::tree::Piece { text: text.trim_start_matches('\u{feff}'), offset: 0, line: 1 };
    let documents = super::tree::parse(&piece, &mut 0).ok()?;
    Some(documents.into_iter().map(|it| it.json).find(|it| !it.is_null()).unwrap_or_default())
}

pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// A real path, from the working folder if that is in the same repository or above it.
pub fn shown(path: &Path) -> String {
    let here = real(Path::new("."));
    let top = repository(&here).unwrap_or(&here);
    let shared = here.ancestors().take_while(|it| it.starts_with(top)).position(|it| path.starts_with(it));
    let way = shared.and_then(|up| Some((up, path.strip_prefix(here.ancestors().nth(up)?).ok()?)));
    way.map_or_else(|| shortened(path), |(up, rest)| shortened(&Path::new(&"../".repeat(up)).join(rest)))
}

/// The root of the Git repository that a real path is in.
pub fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|it| it.join(".git").exists())
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|it| *it != "").unwrap_or(Path::new("."))
}

/// An absolute path. A file that is a link is at home in its own folder.
pub fn home(path: &Path) -> PathBuf {
    match path.file_name().filter(|_| !path.is_dir()) {
        Some(name) => real(parent(path)).join(name),
        None => real(path),
    }
}
