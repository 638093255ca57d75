//! The `# kubelore: ignore` comments of a file, and whose they are.

use regex::{Regex, regex};

use super::tree::{Document, Piece, Spot};

#[derive(Clone)]
pub struct Comment<'a> {
    /// Its offset in the file.
    at: usize,
    pub line: usize,
    /// What follows those words.
    pub text: &'a str,
}

/// Its group is what follows the words.
pub fn ignore_comment() -> &'static Regex {
    regex!(r"(?m)(?:^|[ \t])#[ \t]*kubelore:?[ \t]*ignore\b:?(.*)")
}

/// With what only looks like one, within a value.
pub fn all<'a>(piece: &Piece<'a>) -> Vec<Comment<'a>> {
    if !piece.text.contains("kubelore") {
        return Vec::new();
    }
    let (mut line, mut counted) = (piece.line, 0);
    let found = ignore_comment().captures_iter(piece.text).filter_map(|it| it.get(1)).map(|rest| {
        line += piece.text[counted..rest.start()].matches('\n').count();
        counted = rest.start();
        Comment { at: piece.offset + rest.start() - 1, line, text: rest.as_str() }
    });
    found.collect()
}

/// For each of the piece's objects, those above it, in it and beside its last line. The last has the rest too.
pub fn of_each<'a>(piece: &Piece<'a>, objects: &[Document]) -> Vec<Vec<Comment<'a>>> {
    let mut each: Vec<Vec<Comment>> = vec![Vec::new(); objects.len()];
    let Some(last) = objects.len().checked_sub(1) else { return each };
    for comment in all(piece) {
        let line_start =
            piece.offset + piece.text[..comment.at + 1 - piece.offset].rfind('\n').map_or(0, |at| at + 1);
        let owner = objects.partition_point(|it| it.spot.value.end < line_start).min(last);
        // Several objects may share its line.
        let mut around = objects[owner..].iter().take_while(|it| it.spot.value.start <= comment.at);
        if !around.any(|it| is_in_a_value(&it.spot, comment.at)) {
            each[owner].push(comment);
        }
    }
    each
}

/// Those at the piece's end that an empty line parts from its object, and none from the `---` that follows.
pub fn take_parted<'a>(piece: &Piece, own: &mut Vec<Comment<'a>>) -> Vec<Comment<'a>> {
    let parted = (!own.is_empty()).then(|| regex!(r"\n[ \t\r]*\n(#.*\n)+$").find(piece.text)).flatten();
    let start = parted.map_or(usize::MAX, |it| piece.offset + it.start());
    own.split_off(own.partition_point(|it| it.at < start))
}

fn is_in_a_value(spot: &Spot, at: usize) -> bool {
    spot.value.contains(&at)
        && (spot.children.is_empty() || spot.children.iter().any(|it| is_in_a_value(it, at)))
}
