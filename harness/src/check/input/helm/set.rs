//! The words of helm's `--set`.

use regex::{Captures, regex};
use serde_json::Value as Json;

use crate::expr::like::Part;

/// Each path of `NAME=VALUE,...`, with its value. For `--set-string`, it is not typed.
pub fn assignments(word: &str, is_typed: bool) -> Vec<(Vec<Part>, Json)> {
    let each = regex!(r"((?:\\.|[^=,])+)=(\{[^}]*\}|(?:\\.|[^,])*)").captures_iter(word);
    each.map(|it| (path(&it[1]), value(&it[2], is_typed))).collect()
}

/// What is before the `=`.
pub fn path(name: &str) -> Vec<Part> {
    let part = |found: Captures| match found.get(1).and_then(|it| it.as_str().parse().ok()) {
        Some(index) => Part::Index(index),
        None => Part::Key(found[0].replace('\\', "")),
    };
    regex!(r"\[([0-9]+)\]|((?:\\.|[^.\[])+)").captures_iter(name).map(part).collect()
}

/// What is after it. `{a,b}` is a list.
pub fn value(text: &str, is_typed: bool) -> Json {
    let scalar = |text: &str| {
        let typed = serde_json::from_str::<Json>(text).ok();
        let typed = typed.filter(|it| is_typed && (it.is_boolean() || it.is_i64() || it.is_null()));
        typed.unwrap_or_else(|| text.replace("\\,", ",").into())
    };
    match text.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
        Some(list) => list.split(',').map(scalar).collect(),
        None => scalar(text),
    }
}
