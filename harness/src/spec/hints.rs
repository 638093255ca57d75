//! Advice for what was probably meant: mostly for the ways in which unquoted YAML changes it.

use super::Place;
use super::node::{Kind, Node};

pub const TAG: &str = "put the whole expression in quotes: \"!ready(pod)\"";
pub const COMMENT: &str =
    "to keep the `#`, put the whole value in quotes; for a comment, write `# ` with a space";
pub const COMMA: &str = "inside `{...}` or `[...]`, put a value that has a comma in quotes";
pub const QUOTE: &str = "put the whole value in quotes, or on the next line after `>-`";
const COLON: &str = "`: ` starts a map: put the whole value in quotes, or on the next line after `>-`";

/// For the place at which the parser gave up.
pub fn for_syntax(place: &Place) -> Option<&'static str> {
    let line = place.file.text.lines().nth(place.source().line - 1).unwrap_or_default();
    let mut recent = place.file.text[..place.range.start].rsplit('\n').take(2).chain([line]);
    let item = line.trim_start_matches([' ', '-']);
    let value = item.split_once(": ").map_or(item, |(_, value)| value).trim_start();
    if item.starts_with('\t') {
        Some("indent with spaces, not tabs")
    } else if recent.any(|line| line.contains('\u{a0}')) {
        Some("this line or the one above has a no-break space, which is no space to YAML")
    } else if value.starts_with('!') || item.starts_with('!') || value.contains(": !") {
        Some(TAG)
    } else if value.starts_with(['{', '[']) {
        Some(
            "inside `{...}` or `[...]`, quote a value that has any of `, [ ] { }`; to start a text with one, quote it all",
        )
    } else if value.starts_with('*') {
        Some("`*name` is an alias, which needs `&name` earlier in the file")
    } else if value.starts_with(['"', '\'', '`', '@', '%', '>', '|']) {
        Some(QUOTE)
    } else if value.contains(": ") || value.ends_with(':') {
        Some(COLON)
    } else {
        None
    }
}

/// For a value that was refused, if YAML may have read it otherwise than its author.
pub fn for_value(node: &Node) -> Option<&'static str> {
    let after = node.place.after();
    let is_open = |text: &str| text.matches('(').count() > text.matches(')').count();
    match &node.kind {
        Kind::Scalar { plain: true, .. } if after.trim_start().starts_with('#') => {
            Some("` #` starts a comment; if it is part of the value, put the whole value in quotes")
        }
        Kind::Scalar { plain: true, text } if is_open(text) && after.starts_with(',') => Some(COMMA),
        Kind::Map(_) if !node.place.file.text[node.place.range.clone()].starts_with('{') => Some(COLON),
        Kind::Map(_) | Kind::List(_) => Some(QUOTE),
        _ => None,
    }
}

/// For a key of Chainsaw's or KUTTL's.
pub fn for_foreign_key(noun: &str, key: &str) -> Option<&'static str> {
    Some(match (noun, key) {
        ("a step", "apply" | "create" | "patch") => "write `merge`, or `kubectl: apply -f FILE`",
        ("a step", "assert") => "write `match` for a partial manifest, or `eventually` for CEL",
        ("a step", "error" | "errors") => "write `no-match`",
        ("a step", "timeout") => "write `within`",
        ("a step", "name" | "description") => "write `say` to describe it, or `as` to name its result",
        ("a step" | "a case", "finally") => "write the case's `cleanup`",
        ("a step" | "a case", "catch") => {
            "a failure shows pods that are not ready, and --artifacts saves the rest"
        }
        _ => return None,
    })
}

/// As in `title: Fixed by #1628`, which no later check would notice.
pub fn looks_cut(place: &Place) -> bool {
    place.after().strip_prefix(" #").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// As in `{names: pods.map(p, p.name)}`, where `key`, which has no value, is the rest of `previous`.
pub fn is_cut_by_comma(previous: &Node, key: &Node) -> bool {
    let unquoted = previous.is_plain() || matches!(previous.kind, Kind::Broken);
    unquoted && !key.place.after().trim_start().starts_with(':')
}
