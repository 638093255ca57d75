//! Where in a scenario file a value was written.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Folder, private};
use crate::model::{Doubt, DoubtKind, Problem, Source};

#[derive(Clone, Debug)]
pub struct File {
    /// As shown in messages.
    pub name: String,
    pub text: String,
    /// What its paths are relative to.
    pub folder: Folder,
    /// Where another file names it.
    pub named_at: Option<Place>,
}

impl File {
    pub fn is_named(&self, name: &str) -> bool {
        Path::new(&self.name).ends_with(name)
    }

    /// The same by whichever way it is reached. A built-in file has only its name.
    pub fn path(&self) -> PathBuf {
        let Folder::Disk(folder) = &self.folder else { return self.name.clone().into() };
        let path = folder.join(Path::new(&self.name).file_name().unwrap_or_default());
        path.canonicalize().unwrap_or(path)
    }
}

#[derive(Clone, Debug)]
pub struct Place {
    pub(super) file: Arc<File>,
    pub(super) range: Range<usize>,
    /// The mark at both ends of the range, if it is a quoted scalar.
    pub(super) quote: Option<char>,
}

impl Place {
    pub(super) fn start_of(file: Arc<File>) -> Self {
        Self { file, range: 0..0, quote: None }
    }

    pub fn shares_file_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file)
    }

    /// What the paths that are written here are relative to.
    pub fn folder(&self) -> &Folder {
        &self.file.folder
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.range == other.range && self.shares_file_with(other)
    }

    pub(super) fn has_line(&self, source: &Source) -> bool {
        let first = self.source().line;
        let lines = first..=first + self.file.text[self.range.clone()].trim_end().matches('\n').count();
        self.file.name == source.file && lines.contains(&source.line)
    }

    /// A mistake here, with the way by which the scenario leads to this file.
    pub fn problem(&self, message: String) -> Problem {
        let message = self.cleared(&message);
        Problem { source: Some(Box::new(self.source())), trace: self.trace(), ..Problem::new(message) }
    }

    pub fn doubt(&self, kind: DoubtKind, message: impl Into<String>, help: impl Into<String>) -> Doubt {
        Doubt { kind, message: message.into(), help: help.into(), source: self.source() }
    }

    /// A text about this file, without the secret values that are written in it.
    pub fn cleared(&self, text: &str) -> String {
        private::cleared(&self.file.text, text)
    }

    pub(super) fn trace(&self) -> Vec<String> {
        let namers = std::iter::successors(self.file.named_at.as_ref(), |place| place.file.named_at.as_ref());
        namers.map(|place| format!("read from {}", place.source())).collect()
    }

    /// For a message at `other`: `on line 7`, with the file's name if that is another.
    pub(super) fn seen_from(&self, other: &Self) -> String {
        let is_near = self.shares_file_with(other);
        if is_near { format!("on line {}", self.source().line) } else { format!("at {}", self.source()) }
    }

    /// The first line of this place, without secret values.
    pub fn source(&self) -> Source {
        let text = &self.file.text;
        let start = text[..self.range.start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let end = self.range.end.min(start + line.len()).max(self.range.start);
        Source {
            file: self.file.name.clone(),
            line: text[..start].matches('\n').count() + 1,
            column: text[start..self.range.start].chars().count() + 1,
            length: text[self.range.start..end].chars().count(),
            text: private::masked(text, start..start + line.len()),
        }
    }

    /// The place of `value[range]`, where `value` is the scalar written here, after quoting and folding.
    pub fn within(&self, value: &str, range: Range<usize>) -> Self {
        // Folding changes only white space, so the other characters pair off in order.
        let count = |text: Option<&str>| text.map(|text| text.chars().filter(|c| !is_space(*c)).count());
        let (Some(before), Some(length)) = (count(value.get(..range.start)), count(value.get(range))) else {
            return self.clone();
        };
        let written = self.characters();
        let range = match written.get(before..before + length) {
            Some([first, .., last]) => first.start..last.end,
            Some([only]) => only.clone(),
            _ => match (written.get(before), written.last()) {
                (Some(next), _) => next.start..next.start,
                (None, Some(last)) => last.end..last.end,
                (None, None) => return self.clone(),
            },
        };
        Self { file: Arc::clone(&self.file), range, quote: None }
    }

    /// Where in `value`, the scalar written here, the first word of each later line of the file has come to be.
    pub(super) fn line_starts(&self, value: &str) -> Vec<usize> {
        let offsets = value.char_indices().filter(|(_, char)| !is_space(*char)).map(|(at, _)| at);
        let written = self.characters();
        let pairs = written.windows(2).zip(offsets.skip(1));
        let has_break = |pair: &[Range<usize>]| {
            self.file.text.get(pair[0].end..pair[1].start).is_some_and(|gap| gap.contains('\n'))
        };
        pairs.filter(|(pair, _)| has_break(pair)).map(|(_, at)| at).collect()
    }

    /// Where each character of the scalar is written, apart from white space.
    fn characters(&self) -> Vec<Range<usize>> {
        let margin = usize::from(self.quote.is_some());
        let (mut at, end) = (self.range.start + margin, self.range.end.saturating_sub(margin));
        let mut found = Vec::new();
        while let Some(rest) = self.file.text.get(at..end)
            && let Some(first) = rest.chars().next()
        {
            let (length, counts) = match (self.quote, first) {
                (Some('\''), '\'') => (2, true),
                (Some('"'), '\\') => escape(rest),
                _ => (first.len_utf8(), !is_space(first)),
            };
            found.extend(counts.then_some(at..at + length));
            at += length;
        }
        found
    }

    /// What follows this place on its last line.
    pub(super) fn after(&self) -> &str {
        let rest = &self.file.text[self.range.end..];
        rest[..rest.floor_char_boundary(80)].lines().next().unwrap_or_default()
    }

    pub(super) fn holding<T>(&self, value: T) -> Located<T> {
        Located { value, place: self.clone() }
    }
}

fn is_space(char: char) -> bool {
    matches!(char, ' ' | '\t' | '\n' | '\r')
}

/// The length of the escape that `text` starts with, and whether it yields a character other than space.
fn escape(text: &str) -> (usize, bool) {
    let length = match text.as_bytes().get(1) {
        Some(b'x') => 4,
        Some(b'u') => 6,
        Some(b'U') => 10,
        other => return (2, !matches!(other, Some(b'n' | b'r' | b't' | b' ' | b'\t' | b'\n'))),
    };
    match text.get(2..length).and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
        // A surrogate pair is one character.
        Some(0xD800..0xDC00) => (2 * length, true),
        code => (length, !code.and_then(char::from_u32).is_some_and(is_space)),
    }
}

#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub place: Place,
}
