//! Doubts about the text of a script or a command: lines that would never run as commands of their own.

use std::ops::Range;

use super::{is_for_a_shell, parse};
use crate::model::{Doubt, DoubtKind};
use crate::spec::{Located, Place};

pub fn of_script(Located { value: text, place }: &Located<String>) -> Option<Doubt> {
    let folded = |at: usize| {
        place.within(text, word_at(text, at)).doubt(
            DoubtKind::DroppedText,
            "YAML folds this line into the one before, so it never runs by itself",
            "start the script with `|`, which keeps its lines apart; there, a line that ends in `\\` goes on",
        )
    };
    let folds: Vec<usize> =
        place.line_starts(text).into_iter().filter(|at| !starts_line(text, *at)).collect();
    if !is_for_a_shell(text) {
        return folds.first().copied().map(folded);
    }
    let tree = match parse(text, 0..text.len()) {
        Ok(tree) => tree,
        Err(error) => {
            let at = text.floor_char_boundary(error.at);
            let unreadable = || {
                place.within(text, word_at(text, at)).doubt(
                    DoubtKind::Command,
                    format!("this script cannot be read: {}", error.message),
                    "mend it; or, if your shell reads it, put it in a file and name that in `command`",
                )
            };
            return Some(folds.first().copied().map_or_else(unreadable, folded));
        }
    };
    let is_swallowed = |at: &usize| {
        (tree.later_words.contains(at) && !text[*at..].starts_with(['-', '\'']))
            || text[..*at].ends_with("\\ ")
            || tree.comments.iter().any(|it| it.contains(at) && !text[*at..].starts_with('#'))
    };
    folds.into_iter().find(is_swallowed).map(folded)
}

/// `words` are where those of the line are written. A later line may go on with what is plainly no program.
pub fn of_command(Located { value: text, place }: &Located<String>, words: &[Range<usize>]) -> Option<Doubt> {
    let starts: Vec<usize> = place.line_starts(text);
    let is_swallowed = |pair: &&[Range<usize>]| {
        let (before, word) = (&text[..pair[1].start], &text[pair[1].clone()]);
        (starts.contains(&pair[1].start) || starts_line(text, pair[1].start))
            && !before.trim_end_matches([' ', '\t']).ends_with("\\\n")
            && &text[pair[0].clone()] != "--"
            && !word.starts_with(['-', '\'', '"', '\\'])
            && !word.contains(['=', ':'])
    };
    let word = words.windows(2).find(is_swallowed)?[1].clone();
    Some(place.within(text, word).doubt(
        DoubtKind::DroppedText,
        "this line would only be more arguments of the command before it",
        "use a step per command, or `script: |`; to go on with the same command, break the line before a flag",
    ))
}

/// Of a `sh -c TEXT` in a command.
pub fn of_shell_text(text: &str, place: &Place) -> Option<Doubt> {
    let error = parse(text, 0..text.len()).err()?;
    let message = format!("the text for this shell cannot be read: {}", error.message);
    Some(place.doubt(DoubtKind::Command, message, "mend it, or write it as a `script`"))
}

fn starts_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches([' ', '\t']).ends_with('\n')
}

fn word_at(text: &str, at: usize) -> Range<usize> {
    at..text[at..].find(char::is_whitespace).map_or(text.len(), |length| at + length)
}
