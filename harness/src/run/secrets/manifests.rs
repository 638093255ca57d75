//! Finds Secrets in a text that need not be a manifest: a log, an error, or output that was cut short.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Regex, regex};
use serde_json::{Map, Value as Json, json};

use crate::model::text::pattern;

/// It starts at the key's quote, if there is one.
static KIND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"["']?kind\\*["']?[ \t]*:[ \t]*\\*["']?Secret(?:List)?(?-u:\b)"#));

pub fn may_have_secrets(text: &str) -> bool {
    KIND.is_match(text)
}

/// If all of it is YAML or JSON.
pub fn documents(text: &str) -> Option<Vec<Json>> {
    serde_saphyr::from_multiple(text.trim_start_matches('\u{feff}')).ok()
}

/// One Secret may be there twice: with the values that it means, and with those values as they are written.
pub fn secrets_in(text: &str) -> Vec<Json> {
    let separator = regex!(r"(?m)^---");
    let mut found = Vec::new();
    for part in separator.split(text).filter(|part| may_have_secrets(part)) {
        documents(part).iter().flatten().for_each(|document| collect(document, &mut found));
        let lines: Vec<&str> = part.lines().collect();
        for (index, line) in lines.iter().enumerate() {
            let Some(kind) = KIND.find(line) else { continue };
            found.push(in_block(&lines, index, kind.start()));
            in_line(line, &mut found);
        }
    }
    found
}

/// At any depth, as in the events of a watch.
fn collect(value: &Json, found: &mut Vec<Json>) {
    match value {
        _ if value["kind"] == "Secret" || value["kind"] == "SecretList" => found.push(value.clone()),
        Json::Object(map) => map.values().for_each(|item| collect(item, found)),
        Json::Array(items) => items.iter().for_each(|item| collect(item, found)),
        _ => {}
    }
}

/// As JSON, as Go prints a map, or in the quotes of a log's message.
fn in_line(line: &str, found: &mut Vec<Json>) {
    static DATA: LazyLock<Regex> = LazyLock::new(|| {
        let opening = r"\{|map\[string\]interface \{\}\{|map\[string\]string\{|map\[";
        pattern(&format!(
            r#"(?-u:\b)(data|stringData)["']?\s*:\s*(?:{opening})((?:"(?:[^"\\]|\\.)*"|[^}}\]])*)"#
        ))
    });
    let escape_pattern = regex!(r#"\\["\\n]"#);
    let from_brace = line.find('{').map(|at| serde_json::Deserializer::from_str(&line[at..]));
    let before = found.len();
    if let Some(Ok(object)) = from_brace.and_then(|rest| rest.into_iter::<Json>().next()) {
        collect(&object, found);
    }
    if found.len() == before {
        for (_, [field, pairs]) in DATA.captures_iter(line).map(|data| data.extract()) {
            found.push(json!({"kind": "Secret", field: in_flow(pairs)}));
        }
    }
    if KIND.find_iter(line).any(|kind| kind.as_str().contains('\\') || line[kind.end()..].starts_with(r"\n"))
        || line.contains(r"\nkind: Secret")
    {
        let plain = escape_pattern.replace_all(line, |escape: &regex::Captures| match &escape[0][1..] {
            "n" => "\n".to_owned(),
            other => other.to_owned(),
        });
        if plain.len() < line.len() {
            found.extend(secrets_in(&plain));
        }
    }
}

/// The pairs between the braces of a map, whose end may be missing.
fn in_flow(text: &str) -> Map<String, Json> {
    let pair_pattern = regex!(r#"([A-Za-z0-9_.-]+)["']?\s*:\s*("(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s,}\]]+)"#);
    let pairs = pair_pattern.captures_iter(text).map(|pair| pair.extract().1);
    pairs.map(|[key, value]| (key.to_owned(), unquoted(value).into())).collect()
}

fn unquoted(value: &str) -> String {
    let value = value.trim();
    let Some(quote) = value.chars().next().filter(|first| ['"', '\''].contains(first)) else {
        return value.split(" #").next().unwrap_or_default().to_owned();
    };
    let value = value.trim_end_matches(',');
    serde_saphyr::from_str(value).unwrap_or_else(|_| value.trim_matches(quote).to_owned())
}

/// The Secret whose `kind` is in this line and column, read by its indentation alone.
///
/// What is left of that column may be a list's dash, a diff's sign or a log's time.
fn in_block(lines: &[&str], at: usize, column: usize) -> Json {
    let margin = |index: usize| lines[index].get(..column).unwrap_or(lines[index]).trim();
    let text = |index: usize| lines[index].get(column..).unwrap_or_default();
    let is_indented = ["", "-"].contains(&margin(at));
    let is_inside = |index: &usize| {
        let is_other = matches!(entry(text(*index)), Some(("kind", _))) || text(*index).starts_with("---");
        !is_other && (!is_indented || margin(*index).is_empty())
    };
    let mut first = at;
    while first > 0 && !(is_indented && margin(first) == "-") {
        let starts_item = is_indented && margin(first - 1) == "-";
        if !starts_item && !is_inside(&(first - 1)) {
            break;
        }
        first -= 1;
    }
    let block: Vec<&str> =
        (first..=at).chain((at + 1..lines.len()).take_while(is_inside)).map(text).collect();
    let mut secret = json!({"kind": "Secret"});
    for (index, line) in block.iter().enumerate() {
        match entry(line) {
            Some(("type", value)) => secret["type"] = unquoted(value).into(),
            Some((field @ ("data" | "stringData"), rest)) => {
                let is_deeper = |line: &&str| line.trim().is_empty() || line.starts_with([' ', '\t', '#']);
                let mut data = in_flow(rest);
                data.extend(entries(block[index + 1..].iter().copied().take_while(is_deeper)));
                // A template that has gone wrong may write the field twice.
                data.into_iter().for_each(|(key, value)| secret[field][key] = value);
            }
            _ => {}
        }
    }
    secret
}

/// Of a map in block style. A value of several lines is as they are written.
fn entries<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<(String, Json)> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let mut lines = lines.filter(|line| !line.trim().is_empty()).peekable();
    let mut entries = Vec::new();
    while let Some(line) = lines.next() {
        if line.trim_start().starts_with('#') {
            continue;
        }
        let name = entries.len().to_string();
        let (key, value) = entry(line.trim_start()).unwrap_or((&name, line));
        let first = Some(unquoted(value)).filter(|value| !value.is_empty() && !is_block_header(value));
        let more =
            lines.peeking_take_while(|next| depth(next) > depth(line)).map(|next| next.trim().to_owned());
        entries.push((key.to_owned(), first.into_iter().chain(more).join("\n").into()));
    }
    entries
}

fn is_block_header(value: &str) -> bool {
    value.len() <= 3 && value.starts_with(['|', '>'])
}

/// The key at the very start of a line, and what follows it.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
    is_key.then_some((key, rest))
}
