//! What a script means by a loop, a test or a grep, as far as its text tells.

use std::sync::LazyLock;

use regex::{Regex, regex};

use crate::model::text::pattern;
use crate::run::programs::usage::REFUSAL;
use crate::spec::script::is_grep;

pub fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

/// Whether this text of a loop is that of a `for` whose rounds are all alike.
pub fn only_counts(whole: &str) -> bool {
    let variable = names(whole).nth(1);
    whole.starts_with("for")
        && (whole[3..].trim_start().starts_with("((")
            || names(whole).filter(|name| Some(*name) == variable).count() == 1)
}

/// Whether the first command of this statement has `variable` filled in. For a later one, it has another value.
pub fn starts_by_reading(statement: &str, variable: &str) -> bool {
    let piece = regex!(r#"(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\\'";|&\n]+|&&|."#);
    let pieces = piece.find_iter(statement).map(|it| it.as_str());
    pieces
        .take_while(|it| ![";", "|", "&&", "\n"].contains(it))
        .any(|it| !it.starts_with(['\'', '\\']) && it.replace("\\$", "").contains(variable))
}

/// Whether `code` names this function in a `trap`.
pub fn is_trap_action(function: &str, code: &str) -> bool {
    let mut traps = code.lines().filter_map(|line| line.split_once("trap ")).map(|(_, rest)| rest);
    traps.any(|action| names(action.split("; ").next().unwrap_or(action)).any(|name| name == function))
}

/// Whether a test only reads switches, which neither the step's `env` nor a command of `script` can have set.
pub fn reads_switches(test: &str, script: &str, env: &[String]) -> bool {
    static TEST: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r#"^(?:test|\[\[?) +(?:-[nz] +)?"?\$\{?([A-Za-z]\w*)(?::?-\w*)?\}?"?"#,
            r#"(?: +(?:==?|!=|-eq|-ne|-gt) +["']?\w*["']?)?(?: +\]\]?)?$"#
        ))
    });
    let Some(name) = TEST.captures(test).and_then(|it| it.get(1)).map(|it| it.as_str()) else { return false };
    let count = |text: String| pattern(&text).find_iter(script).count();
    let settings = count(format!(r"(?:^|[^\w${{]){name}\b|\{{{name}:?="));
    let constants = count(format!(r#"(?m)^{name}=["']?(?:\w*|\$\{{{name}:?-\w*\}})["']? *(?:$|;|#)"#));
    name != "NAMESPACE" && !env.iter().any(|it| it == name) && settings == constants && settings <= 1
}

/// The words of a refusal that `reader` looks for, if it is a grep for one. Names and "error" are in every failure.
pub fn sought_refusals(reader: &[String]) -> Vec<String> {
    let Some((_, words)) = reader.split_first().filter(|(name, _)| is_grep(name)) else { return Vec::new() };
    let (flags, texts): (Vec<&String>, Vec<&String>) = words.iter().partition(|word| word.starts_with('-'));
    if flags.iter().any(|flag| flag.contains('v')) {
        return Vec::new();
    }
    let texts: Vec<String> = texts.iter().map(|it| it.to_lowercase()).collect();
    texts.iter().flat_map(|text| REFUSAL.find_iter(text)).map(|it| it.as_str().to_owned()).collect()
}
