//! Finds things in the text of an expression. The parser's tree keeps no usable ranges.

use std::ops::Range;

/// A character outside any string literal or comment.
#[derive(Clone, Copy)]
pub struct Mark {
    pub at: usize,
    pub char: char,
    /// Open brackets around it. A bracket is outside itself.
    pub depth: usize,
}

pub fn code(text: &str) -> impl Iterator<Item = Mark> {
    let (mut next, mut depth) = (0, 0_usize);
    std::iter::from_fn(move || {
        loop {
            let (at, rest) = (next, &text[next..]);
            let char = rest.chars().next()?;
            if matches!(char, '"' | '\'') {
                next += literal_length(rest, text[..at].ends_with(['r', 'R']));
            } else if rest.starts_with("//") {
                next += rest.find('\n').unwrap_or(rest.len());
            } else {
                next += char.len_utf8();
                depth = depth.saturating_sub(usize::from(matches!(char, ')' | ']' | '}')));
                let mark = Mark { at, char, depth };
                depth += usize::from(matches!(char, '(' | '[' | '{'));
                return Some(mark);
            }
        }
    })
}

/// The string literals and the comments.
pub fn skipped(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut from, end) = (0, text.len()..text.len());
    code(text).map(|mark| mark.at..mark.at + mark.char.len_utf8()).chain([end]).filter_map(move |mark| {
        let gap = std::mem::replace(&mut from, mark.end)..mark.start;
        (!gap.is_empty()).then_some(gap)
    })
}

fn literal_length(text: &str, raw: bool) -> usize {
    let quote = ["\"\"\"", "'''"].into_iter().find(|q| text.starts_with(q)).unwrap_or(&text[..1]);
    let mut chars = text.char_indices().skip(quote.len());
    while let Some((at, char)) = chars.next() {
        if char == '\\' && !raw {
            chars.next();
        } else if text[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    text.len()
}

pub fn is_word(char: char) -> bool {
    char.is_alphanumeric() || char == '_'
}

/// The first place where `name` stands as a whole word, with or without a dot before it; else the whole text.
pub fn word(text: &str, name: &str, dotted: bool) -> Range<usize> {
    let found = code(text).map(|mark| mark.at).find_map(|at| {
        let (before, after) = (&text[..at], text[at..].strip_prefix(name)?);
        let whole = !before.ends_with(is_word) && !after.starts_with(is_word);
        (whole && before.trim_end().ends_with(['.', '?']) >= dotted && (dotted || !before.ends_with('.')))
            .then(|| at..at + name.len())
    });
    found.unwrap_or(0..text.len())
}

/// A stretch of an expression's text, without the space and the parentheses around it.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Piece<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, start: 0 }.slice(0..text.len())
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        let text = &self.text[range.clone()];
        let start = self.start + range.start + (text.len() - text.trim_start().len());
        let piece = Self { text: text.trim(), start };
        if piece.last_group() == Some(0) { piece.slice(1..piece.text.len() - 1) } else { piece }
    }

    /// Where the parenthesis opens that the last character closes.
    fn last_group(self) -> Option<usize> {
        let open = code(self.text).filter(|mark| mark.depth == 0 && mark.char == '(').last()?;
        self.text.ends_with(')').then_some(open.at)
    }

    /// The operands between the outermost `operator`s: one piece if there is none.
    pub fn split(self, operator: &str) -> Vec<Self> {
        let (mut pieces, mut from) = (Vec::new(), 0);
        for Mark { at, depth, .. } in code(self.text) {
            if depth == 0 && at >= from && self.text[at..].starts_with(operator) {
                pieces.push(self.slice(from..at));
                from = at + operator.len();
            }
        }
        pieces.push(self.slice(from..self.text.len()));
        pieces
    }

    /// Reads `condition ? then : otherwise`.
    pub fn branches(self) -> Option<[Self; 3]> {
        let outermost = |wanted| {
            code(self.text)
                .find(|mark| mark.depth == 0 && mark.char == wanted && !self.text[..mark.at].ends_with('.'))
        };
        let (question, colon) = (outermost('?')?.at, outermost(':')?.at);
        (question < colon).then(|| {
            [0..question, question + 1..colon, colon + 1..self.text.len()].map(|part| self.slice(part))
        })
    }

    /// Reads `target.name(arguments)` or `name(arguments)`.
    pub fn call(self) -> Option<(Option<Self>, &'a str, Vec<Self>)> {
        let open = self.last_group()?;
        let head = self.text[..open].trim_end_matches(is_word);
        let target = match head.strip_suffix('.') {
            Some(target) => Some(self.slice(0..target.len())),
            None if head.is_empty() => None,
            None => return None,
        };
        let inside = Self { text: &self.text[open + 1..self.text.len() - 1], start: self.start + open + 1 };
        Some((target, &self.text[head.len()..open], inside.split(",")))
    }
}
