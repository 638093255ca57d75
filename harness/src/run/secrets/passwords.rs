//! The passwords inside a Secret's value that is a file or an address: a program may print one alone.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

use super::escapes::readings;
use crate::model::text::pattern;
use crate::spec::{is_plain_setting, looks_generated};

/// The group of each is one. `KEY` stands for a name such as `db_password`.
const PLACES: [&str; 13] = [
    r#"KEY["']?\s*[:=]>? *"((?:[^"\\\n]|\\.)*)""#,
    r#"KEY["']?\s*[:=]>? *'((?:[^'\n]|'')*)'"#,
    // Without quotes, where it ends depends on the format.
    r#"KEY["']?\s*[:=] *["'{]?([^\s"',;&]+)"#,
    r#"KEY["']?\s*[:=] *([^\s"']\S*)"#,
    r#"KEY["']?\s*[:=] *([^\s"'].*)"#,
    r"KEY=\{([^}\n]*)\}",
    // .netrc, redis.conf and SQL.
    r#"(?im:(?:^[ \t]*|login \S+ +|with )(?:password|requirepass|masterauth)|identified by)[ \t]+("[^"\n]*"|'[^'\n]*'|\S+)"#,
    // XML.
    r"KEY(?: [^<>]*)?>\s*(?:<!\[CDATA\[(.*?)\]\]>|([^<\n]+))",
    r#"KEY["'] +value="([^"]*)""#,
    // Addresses, also those of Go's MySQL driver and of Oracle.
    r"://[^/:@\s]*:([^/\s]+)@",
    r"(?:^|[\s=])[A-Za-z0-9_.-]+:([^/\s]\S*)@|:thin:[^/\s]+/(\S+)@",
    // .pgpass.
    r"(?m)^[^:\s]+:(?:[0-9]+|\*):[^:\s]+:[^:\s]+:(.+)",
    // YAML takes this for an alias, an anchor or a tag, and an error quotes its name.
    r"^[*&!]([A-Za-z0-9_-]+)",
];

pub fn inside(value: &str) -> BTreeSet<String> {
    static PATTERNS: LazyLock<[Regex; 13]> = LazyLock::new(|| {
        let key = r"(?i-u:pass|secret|token|key|pw|auth|cred)[A-Za-z0-9_-]*";
        PLACES.map(|place| pattern(&place.replace("KEY", key)))
    });
    // Base64 has none of them, and may be a megabyte.
    if value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte)) {
        return BTreeSet::new();
    }
    let placed = PATTERNS.iter().flat_map(|it| it.captures_iter(value)).map(|it| it.extract::<1>().1[0]);
    // In a format that is none of those.
    let words = value.split(|c: char| c.is_whitespace() || "\"':=,;<>@".contains(c));
    // Any variable of a file of them may be one. Of YAML, whose words are those of every report, only what has digits too.
    let is_odd =
        |it: &str| it.len() >= 8 && it.contains(char::is_numeric) && it.contains(char::is_alphabetic);
    let set = settings(value, '=').chain(settings(value, ':').filter(|(_, it)| is_odd(it)));
    let written = placed
        .chain(set.filter(|(key, it)| !is_plain_setting(key, it)).map(|(_, it)| it))
        .chain(words.filter(|word| looks_generated(word)))
        .map(|it| it.trim().trim_matches(['"', '\'']))
        .filter(|it| !it.starts_with("{\""));
    written.flat_map(|it| readings(it).chain(in_login(it)).chain([it.to_owned()])).collect()
}

/// The key and the unquoted value of each line such as `export NAME="value"`, or with the `sign` `:` such as `name: value`.
pub fn settings(text: &str, sign: char) -> impl Iterator<Item = (&str, &str)> {
    let pairs =
        text.lines().filter_map(move |line| line.trim().trim_start_matches("export ").split_once(sign));
    let is_name = |key: &str| key.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
    let pairs =
        pairs.filter(move |(key, value)| is_name(key.trim_end()) && (sign == '=' || value.starts_with(' ')));
    pairs.map(|(key, value)| (key.trim_end(), value.trim().trim_matches(['"', '\''])))
}

/// That of `user:password` in base64, as in Docker's `auth`.
fn in_login(encoded: &str) -> Option<String> {
    let login = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    Some(login.split_once(':')?.1.to_owned())
}
