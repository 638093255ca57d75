//! The text of a script: what runs it, and what it is made of.

mod grammar;
pub(super) mod lines;
pub mod tree;
mod words;

pub use self::grammar::parse;

/// Those whose language `parse` reads.
const SHELLS: [&str; 5] = ["sh", "bash", "dash", "ash", "zsh"];
/// Programs that run the rest of their line on this machine.
const WRAPPERS: [&str; 8] = ["env", "timeout", "nice", "nohup", "exec", "command", "busybox", "xargs"];

/// Where a shell takes its program from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// The word of this index.
    Argument(usize),
    Input,
}

/// The words of its first line, if that starts with `#!`.
pub fn interpreter(script: &str) -> Vec<&str> {
    let line = script.trim_start().lines().next().and_then(|line| line.strip_prefix("#!"));
    let words = line.unwrap_or_default().split_whitespace();
    let words: Vec<&str> = words.filter(|word| !["-", "--"].contains(word)).collect();
    if words.is_empty() { vec!["/bin/sh"] } else { words }
}

pub fn is_for_a_shell(script: &str) -> bool {
    shell_source(&interpreter(script)).is_some()
}

/// If these words start a shell that runs no file, as `timeout 5 sh -c TEXT` does.
pub fn shell_source(words: &[impl AsRef<str>]) -> Option<Source> {
    let shell = program_index(words)?;
    SHELLS.contains(&program_name(words[shell].as_ref())).then(|| source(words, shell))?
}

/// Which word is the program, after wrappers such as `timeout 5`.
pub fn program_index(words: &[impl AsRef<str>]) -> Option<usize> {
    words.iter().position(|word| !is_wrapping(word.as_ref()))
}

/// Whether the program may still be to come after this word.
fn is_wrapping(word: &str) -> bool {
    // `env -i` would hide from the shell where it reports to.
    (word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && word != "-i")
        || word.contains(['=', '{'])
        || WRAPPERS.contains(&program_name(word))
}

/// That of the shell which is `words[shell]`.
pub(super) fn source(words: &[impl AsRef<str>], shell: usize) -> Option<Source> {
    let word = |index: usize| words[index].as_ref();
    let is_option = |index: usize| word(index).starts_with(['-', '+']);
    let is_value = |index: usize| is_option(index - 1) && word(index - 1).ends_with(['o', 'O']);
    let operand = (shell + 1..words.len()).find(|index| !is_option(*index) && !is_value(*index));
    let has = |letter: char| {
        (shell + 1..operand.unwrap_or(words.len()))
            .map(word)
            .any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains(letter))
    };
    match operand {
        Some(operand) if has('c') => Some(Source::Argument(operand)),
        _ => (operand.is_none() || has('s')).then_some(Source::Input),
    }
}

pub fn program_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A word as it is written, without its quotes. That is its value unless the shell fills something in.
pub fn unquoted(word: &str) -> String {
    word.replace(['\'', '"', '\\'], "")
}

/// The words of each simple command, those in substitutions too. `None` if it cannot be read.
pub(super) fn commands(script: &str) -> Option<Vec<Vec<String>>> {
    let tree = parse(script, 0..script.len()).ok()?;
    let lists = tree.substitutions.values().flatten().chain([&tree.list]);
    let commands = lists.flat_map(|list| tree::simple_commands(list));
    Some(commands.map(|words| words.iter().map(|word| unquoted(&script[word.clone()])).collect()).collect())
}
