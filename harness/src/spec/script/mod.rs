//! The text of a script: what runs it, and what it is made of.

mod grammar;
pub mod tree;

pub use self::grammar::parse;

/// Those whose language `parse` reads.
const SHELLS: [&str; 5] = ["sh", "bash", "dash", "ash", "zsh"];
/// Programs that run the rest of their line on this machine.
pub(super) const WRAPPERS: [&str; 14] = [
    "env", "timeout", "nice", "nohup", "exec", "command", "busybox", "xargs", "find", "flock", "setsid",
    "stdbuf", "sudo", "time",
];
/// Those that run it somewhere else.
const REMOTE: [&str; 5] = ["kubectl", "docker", "podman", "nerdctl", "ssh"];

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
    source(words, shell_index(words)?)
}

/// Which word is a shell that runs on this machine, perhaps after wrappers such as `timeout 5`.
pub fn shell_index(words: &[impl AsRef<str>]) -> Option<usize> {
    let name = |index: usize| program_name(words[index].as_ref());
    let is_shell = |index: &usize| SHELLS.contains(&name(*index));
    let program: usize = words.iter().position(|word| !is_wrapping(word.as_ref()))?;
    // An option of a wrapper may have any value, so a shell with `-c` counts wherever it stands.
    let has_text = |index: &usize| matches!(source(words, *index), Some(Source::Argument(_)));
    let wrapped = (program..words.len()).take_while(|index| program > 0 && !REMOTE.contains(&name(*index)));
    Some(program).filter(is_shell).or_else(|| wrapped.filter(is_shell).find(has_text))
}

/// Whether the program may still be to come after this word.
pub(super) fn is_wrapping(word: &str) -> bool {
    word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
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

pub fn is_grep(program: &str) -> bool {
    ["grep", "egrep", "fgrep"].contains(&program)
}

/// A word as it is written, without its quotes. That is its value unless the shell fills something in.
pub fn unquoted(word: &str) -> String {
    word.replace(['\'', '"', '\\'], "")
}

/// The words of each simple command, those in substitutions too, as `word` reads them. `None` if it cannot be read.
pub(super) fn commands(script: &str, word: fn(&str) -> String) -> Option<Vec<Vec<String>>> {
    let tree = parse(script).ok()?;
    let lists = tree.substitutions.values().flatten().chain([&tree.list]);
    let commands = lists.flat_map(|list| tree::simple_commands(list));
    Some(commands.map(|words| words.iter().map(|range| word(&script[range.clone()])).collect()).collect())
}
