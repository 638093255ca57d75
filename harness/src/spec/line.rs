//! Reads the line of a `kubectl` or a `command`, and refuses what only a shell would understand.

use std::ops::Range;

use regex::regex;

use super::read::{Read, Reader};
use super::yaml::Node;
use super::{hints, line_doubts};
use crate::expr::{Mistake, Template};
use crate::model::{Doubt, shell};

/// From after `kubectl`.
pub struct Arguments(pub Vec<Template>);

/// A program and its arguments.
pub struct Line {
    pub words: Vec<Template>,
    pub doubt: Option<Doubt>,
}

impl Read for Arguments {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        words("kubectl", &Template::read(node, reader)?, node, reader).map(Self)
    }
}

impl Read for Line {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let line = Template::read(node, reader)?;
        let doubt =
            line_doubts::of_command(&node.place.holding(line.source().to_owned()), &written_words(&line));
        words("command", &line, node, reader).map(|words| Self { words, doubt })
    }
}

fn words(verb: &str, line: &Template, node: &Node, reader: &mut Reader) -> Option<Vec<Template>> {
    let refuse = |error| {
        reader.problems.help(&node.place, format!("bad {verb} line: {error}"), hints::for_value(node))
    };
    let words = line.words().map_err(refuse).ok()?;
    if let Some(mistake) = shell_syntax(line, verb == "kubectl") {
        reader.problems.inside(&node.place, line.source(), mistake);
    } else if words.is_empty() {
        reader.problems.add(&node.place, format!("the {verb} line is empty"));
    }
    Some(words)
}

fn shell_syntax(line: &Template, is_kubectl: bool) -> Option<Mistake> {
    let is_variable = |text: &str| regex!(r#"^[^'\\\s]*\$\{?[A-Z_]\S*$"#).is_match(text);
    let (mut ours, mut previous) = (true, "");
    written_words(line).into_iter().enumerate().find_map(|(index, range)| {
        let word = &line.source()[range.clone()];
        ours &= word != "--";
        let follows_flag = ["-n", "--namespace"].contains(&std::mem::replace(&mut previous, word));
        let namespace = word.strip_prefix("--namespace=").or(follows_flag.then_some(word));
        let is_operator = word.trim_start_matches(['1', '2']).starts_with(['|', '&', ';', '<', '>', '`'])
            || word.starts_with("$(")
            || word.ends_with(';');
        let (message, help) = if word.starts_with('#') {
            ("this `#` would drop the rest of the line".to_owned(), "put the word in quotes")
        } else if is_kubectl && index == 0 && word == "kubectl" {
            ("`kubectl` is written twice".to_owned(), "start with its first argument")
        } else if !is_kubectl && index == 0 && word.contains('=') && !word.contains("${{") {
            (format!("`{word}` needs a shell, and a command runs without one"), "give variables in `env`")
        } else if !is_kubectl && ours && (is_operator || is_variable(word)) {
            let help =
                "write `script` for a shell; here a value is `${{ NAME }}`, and the namespace `${{ ns }}`";
            (format!("`{word}` needs a shell, and a command runs without one"), help)
        } else if ours && namespace.is_some_and(|it| it.trim_matches(['"', '$', '{', '}']) == "NAMESPACE") {
            let help = "leave the flag out, since kubectl is in the case's namespace; that is `${{ ns }}`";
            (format!("`{word}` needs a shell, and kubectl runs without one"), help)
        } else if ours && is_operator {
            let help = "use a step per command: `as` keeps its output, and `stdin` gives it input";
            (format!("`{word}` needs a shell, and kubectl runs without one"), help)
        } else {
            return None;
        };
        Some(Mistake { range, message, help: Some(help.to_owned()) })
    })
}

/// Where each word is written, with its quotes, which splitting takes away.
fn written_words(line: &Template) -> Vec<Range<usize>> {
    let mut text = line.source().to_owned();
    for (offset, expression) in line.holes() {
        text.replace_range(offset..offset + expression.text().len(), &"x".repeat(expression.text().len()));
    }
    shell::word_ranges(&text)
}
