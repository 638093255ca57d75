//! Doubts about the text of a script or a command: lines that would never run as commands of their own.

use std::ops::Range;

use super::script::{WRAPPERS, is_for_a_shell, is_wrapping, parse};
use super::{Located, Place};
use crate::model::{Doubt, DoubtKind, shell};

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
    let tree = match parse(text) {
        Ok(tree) => tree,
        Err(error) => {
            let at = text.floor_char_boundary(error.at);
            let message = format!("this script cannot be read: {}", error.message);
            let help = "mend it; or, if your shell reads it, put it in a file and name that in `command`";
            let unreadable =
                || place.within(text, word_at(text, at)).doubt(DoubtKind::Command, message, help);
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
pub fn of_command(line: &Located<String>, words: &[Range<usize>]) -> Option<Doubt> {
    swallowed(line, words, |_, word| !word.starts_with(['-', '\'', '"', '\\']) && !word.contains(['=', ':']))
}

/// A suite that KUTTL runs may go on with any operand, so only what is plainly a program counts.
pub fn of_kuttl_command(line: &Located<String>) -> Option<Doubt> {
    const COMMON: [&str; 10] = ["[", "bash", "cat", "curl", "diff", "echo", "exit", "grep", "sh", "sleep"];
    swallowed(line, &shell::word_ranges(&line.value), |before, word| {
        let may_be_operand = before.contains(&"--") || before.last().is_some_and(|it| it.starts_with('-'));
        ["kubectl", "helm"].contains(&word)
            || (!may_be_operand && (COMMON.contains(&word) || before.first() == Some(&word)))
    })
}

/// The first later line that starts a command. `is_program` is given the words before that line, and one of it.
fn swallowed(
    Located { value: text, place }: &Located<String>,
    words: &[Range<usize>],
    is_program: impl Fn(&[&str], &str) -> bool,
) -> Option<Doubt> {
    let starts = place.line_starts(text);
    let written: Vec<&str> = words.iter().map(|word| &text[word.clone()]).collect();
    let is_first =
        |index: usize| starts.contains(&words[index].start) || starts_line(text, words[index].start);
    let sets_variable = |word: &str| {
        word.split_once('=').is_some_and(|(name, _)| {
            name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
        })
    };
    let is_swallowed = |&index: &usize| {
        let before = &written[..index];
        let mut line = (index..words.len()).take_while(|at| *at == index || !is_first(*at));
        is_first(index)
            && !text[..words[index].start].trim_end_matches([' ', '\t']).ends_with("\\\n")
            && written[index - 1] != "--"
            && !(["-e", "--env"].contains(&written[index - 1]) && sets_variable(written[index]))
            && !(WRAPPERS.contains(&before[0]) && before.iter().all(|word| is_wrapping(word)))
            && line.find(|at| !sets_variable(written[*at])).is_some_and(|at| is_program(before, written[at]))
    };
    let word = words[(1..words.len()).find(is_swallowed)?].clone();
    Some(place.within(text, word).doubt(
        DoubtKind::DroppedText,
        "this line would only be more arguments of the command before it",
        "use a step per command, or `script: |`; to go on with the same command, break the line before a flag",
    ))
}

/// Of a `sh -c TEXT` in a command.
pub fn of_shell_text(text: &str, place: &Place) -> Option<Doubt> {
    let error = parse(text).err()?;
    let message = format!("the text for this shell cannot be read: {}", error.message);
    Some(place.doubt(DoubtKind::Command, message, "mend it, or write it as a `script`"))
}

fn starts_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches([' ', '\t']).ends_with('\n')
}

fn word_at(text: &str, at: usize) -> Range<usize> {
    at..text[at..].find(char::is_whitespace).map_or(text.len(), |length| at + length)
}
