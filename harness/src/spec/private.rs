//! The secret values that are written in a scenario file.
//!
//! They are found in its text, since a file with a mistake may be no YAML.

use std::ops::Range;

use itertools::Itertools;
use parking_lot::Mutex;
use regex::regex;

use super::Arguments;
use super::credentials::is_credential;
use super::named_credentials::credential_places;
use crate::model::HIDDEN;
use crate::model::text::SHORTEST;

/// A line of the file, with a `*` for each character of a secret value: its columns must stay.
pub fn masked(text: &str, line: Range<usize>) -> String {
    let secret = stretches(text);
    let is_secret = |at: usize| secret.iter().any(|it| it.contains(&(line.start + at)));
    text[line.clone()].char_indices().map(|(at, c)| if is_secret(at) { '*' } else { c }).collect()
}

/// What is `said` of the file, without its secret values. YAML may have taken one apart.
pub fn cleared(text: &str, said: &str) -> String {
    let values = stretches(text).into_iter().map(|it| text[it].trim_matches(['"', '\'']));
    let parts = values.flat_map(|value| {
        let pieces = value.split([',', '{', '}', '[', ']', ':', '"', '\'', '\\']);
        pieces.map(|it| it.trim().trim_start_matches(['*', '&', '!'])).chain([value])
    });
    let parts = parts.filter(|it| it.len() >= SHORTEST).sorted_by_key(|it| std::cmp::Reverse(it.len()));
    parts.fold(said.to_owned(), |said, part| said.replace(part, HIDDEN))
}

fn stretches(text: &str) -> Vec<Range<usize>> {
    // Each mistake in a file asks again.
    static LAST: Mutex<(String, Vec<Range<usize>>)> = Mutex::new((String::new(), Vec::new()));
    let mut last = LAST.lock();
    if last.0 != text {
        *last = (text.to_owned(), search(text));
    }
    last.1.clone()
}

/// Each is within one line, and outside `${{ }}`.
fn search(text: &str) -> Vec<Range<usize>> {
    let gap = regex!(r"\$\{\{.*?\}\}|\r?\n");
    let mut found: Vec<Range<usize>> = Vec::new();
    let in_maps = in_maps(text).into_iter().map(|it| anchored(text, it));
    for whole in in_maps.chain(in_commands(text)).chain(credential_places(text)) {
        let breaks = gap.find_iter(&text[whole.clone()]).flat_map(|it| [it.start(), it.end()]);
        let ends = [0].into_iter().chain(breaks).chain([whole.len()]).map(|at| whole.start + at);
        let pieces = ends.tuples().map(|(start, end)| trimmed(text, start..end, char::is_whitespace));
        found.extend(pieces.filter(|it| text[it.clone()].contains(char::is_alphanumeric)));
    }
    found
}

/// The value that an alias stands for, if this is one.
fn anchored(text: &str, value: Range<usize>) -> Range<usize> {
    let anchor = || {
        let name = text[value.clone()].trim().strip_prefix('*')?;
        let (at, _) = text
            .match_indices(&format!("&{name}"))
            .find(|(at, it)| text[at + it.len()..].starts_with(char::is_whitespace))?;
        let key = text[..at].trim_end().trim_end_matches(':').rfind([' ', '\n', '{']).map_or(0, |it| it + 1);
        let end = entry(text, key..text.len())?.value.end;
        Some(at + 1 + name.len()..end).filter(|it| it.start <= it.end)
    };
    anchor().unwrap_or(value)
}

fn trimmed(text: &str, range: Range<usize>, is_margin: fn(char) -> bool) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start_matches(is_margin).len();
    start..start + text[range].trim_matches(is_margin).len()
}

struct Entry<'a> {
    key: &'a str,
    start: usize,
    value: Range<usize>,
}

/// The defaults of secret vars, and the data of Secrets.
fn in_maps(text: &str) -> Vec<Range<usize>> {
    let named = regex!(r#"(?-u:\b)(?:secret[-_]?[vV]ars?|vars?|env|stringData|data)["']? *:"#);
    let kind = regex!(r#"kind["']? *: *["']?([A-Za-z]+)"#);
    let maps: Vec<Entry> =
        named.find_iter(text).filter_map(|it| entry(text, it.start()..text.len())).collect();
    let lists = maps.iter().filter(|it| it.key.starts_with("secret"));
    let names: Vec<&str> = lists
        .flat_map(|it| text[it.value.clone()].split(|c: char| !c.is_alphanumeric() && c != '_'))
        .collect();
    let kinds: Vec<(usize, bool)> =
        kind.captures_iter(text).map(|it| (it.get_match().start(), &it[1] == "Secret")).collect();
    let mut found: Vec<Range<usize>> = Vec::new();
    for Entry { key, start, value } in maps {
        let next = kinds.partition_point(|(at, _)| *at < start);
        let is_near_secret = kinds[next.saturating_sub(1)..].iter().take(2).any(|(_, it)| *it);
        let is_data = key == "stringData" || (key == "data" && is_near_secret);
        let mut at = value.start;
        // What stands between the entries of a Secret is a value whose key has gone wrong.
        let between = |range| trimmed(text, range, |c| c.is_whitespace() || "{},".contains(c));
        while let Some(inner) = entry(text, at..value.end) {
            found.extend(is_data.then(|| between(at..inner.start)));
            at = inner.value.end;
            if is_data || (key != "data" && (names.contains(&inner.key) || is_credential(inner.key))) {
                found.push(inner.value);
            }
        }
        found.extend(is_data.then(|| between(at..value.end)));
    }
    found
}

/// The first in a part of the text. Its value has the lines that are indented under it.
fn entry(text: &str, within: Range<usize>) -> Option<Entry<'_>> {
    let key = regex!(r#"(?m)["']?([A-Za-z0-9_.-]+)(?:["'] *:| *:(?:[ \t]|\r?$))"#);
    let found = key.captures_at(&text[..within.end], within.start)?;
    let (start, from) = (found.get_match().start(), found.get_match().end());
    let before = text[..start].rsplit('\n').next().unwrap_or_default();
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let own = before.len() - before.trim_start_matches([' ', '\t', '-']).len();
    let is_under = |line: &&str| {
        line.trim().is_empty() || depth(line) > own || (depth(line) == own && line[own..].starts_with("- "))
    };
    let mut lines = text[from..within.end].split_inclusive('\n');
    let mut length: usize = lines.next().into_iter().chain(lines.take_while(is_under)).map(str::len).sum();
    if before.matches('{').count() > before.matches('}').count() {
        length = length_in_flow(&text[from..from + length]);
    }
    Some(Entry { key: found.get(1)?.as_str(), start, value: from..from + length })
}

/// Up to the map's next key or its end. A comma that no key follows was meant as part of the value.
fn length_in_flow(text: &str) -> usize {
    let tokens = regex!(r#",\s*["']?[A-Za-z0-9_.-]+["']?:[\s"]|"(?:[^"\\]|\\.)*"|'[^']*'|\{|\}(?-u:\B)"#);
    let mut depth: usize = 0;
    let mut at: usize = 0;
    while let Some(token) = tokens.find_at(text, at) {
        at = token.end();
        match text.as_bytes()[token.start()] {
            b',' | b'}' if depth == 0 => return token.start(),
            b',' => at = token.start() + 1,
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// As in `--from-literal` and `--set`. A command may have several lines.
fn in_commands(text: &str) -> Vec<Range<usize>> {
    let lead = regex!(r#"^[ -]*(?:[a-z-]+: +["']?)?"#);
    let mut found: Vec<Range<usize>> = Vec::new();
    let (mut at, mut is_of_secret): (usize, bool) = (0, false);
    for line in text.split_inclusive('\n') {
        let flags = line.trim_start().starts_with("--");
        let command = &line[lead.find(line).filter(|_| !flags).map_or(0, |it| it.end())..];
        let mut arguments = Arguments::of_line(command);
        // A command may be in quotes itself, and a value may be written with escapes.
        let inner =
            arguments.0.iter().filter(|word| word.contains(' ')).flat_map(|it| Arguments::of_line(it).0);
        let escaped = command.split_whitespace().filter(|word| word.contains('\\')).map(str::to_owned);
        let more: Vec<String> = inner.chain(escaped).collect();
        arguments.0.extend(more);
        arguments.0.retain(|word| word != "--");
        arguments.0.extend((flags && is_of_secret).then(|| "secret".to_owned()));
        is_of_secret = arguments.names_secrets();
        let values = arguments.secrets().into_iter().filter(|it| !it.is_empty() && !it.starts_with('$'));
        let values = values.map(|it| it.split("${{").next().unwrap_or(it));
        // In a flow, the last word has taken in what follows the command.
        for value in values.flat_map(|it| [it, it.trim_end_matches([',', '}', ']'])]) {
            let places = line.match_indices(value).map(|(start, _)| at + start..at + start + value.len());
            found.extend(places.filter(|it| !text[..it.start].ends_with(char::is_alphanumeric)));
        }
        at += line.len();
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secret_values_are_masked_and_the_rest_is_not() {
        for text in [
            "vars: {a: c4n, shown: 1, b: 'c4n, x: }c4n'}\nsecret-vars: [a, b]",
            "vars: {shown: 1, a: c4n,c4n\nsecret-vars: [a]",
            "secret-vars:\n- a\nvars:\n  a: |\n    é c4n\r\n    x: c4n\n  shown: 1",
            "- {merge: {kind: Secret, stringData: {p: c4n, q: \"c4n${{ a }}\"}}, within: shown}",
            "- merge:\n    data:\n      p c4n\n      q: *c4n\n    kind: Secret\n  within: shown",
            r#"stdin: '{"kind":"Secret","stringData":{"a":"c4n","b":"c4n"},"shown":1}'"#,
            "- kubectl: create secret generic shown\n    --from-literal=p=c4n --from-literal 'q=c4n c4n'",
            r#"- {kubectl: "create secret generic shown --from-literal=p=c4n", within: 1}"#,
            r"- kubectl: create secret generic shown --from-literal=p=c4n\!c4n",
            "- command: helm install shown . --set a.jwtSecret=c4n\n  env: {API_TOKEN: c4n}",
            "shown: &a c4n\nvars: {b: *a}\nsecret-vars: [b]",
            "- merge: {env: [{name: shown}, {name: DB_PASSWORD, value: c4n1}]}",
        ] {
            let shown = masked(text, 0..text.len());
            assert!(!shown.contains("c4n") && shown.contains("shown"), "{shown}");
            assert_eq!(shown.chars().count(), text.chars().count());
        }
    }

    #[test]
    fn a_message_loses_the_parts_of_a_value() {
        let text = "vars: {a: *c4n1,c4n2}\nsecret-vars: [a]";
        assert_eq!(cleared(text, "no `c4n1` or `c4n2`"), "no `[hidden]` or `[hidden]`");
    }
}
