//! The passwords inside a Secret's value that is a file or an address: a program may print one alone.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

use super::escapes::readings;
use crate::spec::looks_generated;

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
        PLACES.map(|place| Regex::new(&place.replace("KEY", key)).expect("the pattern is constant"))
    });
    // Base64 has none of them, and may be a megabyte.
    if value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte)) {
        return BTreeSet::new();
    }
    let placed = PATTERNS.iter().flat_map(|it| it.captures_iter(value)).map(|it| it.extract::<1>().1[0]);
    // In a format that is none of those.
    let words = value.split(|c: char| c.is_whitespace() || "\"':=,;<>@".contains(c));
    let written = placed
        .chain(words.filter(|word| looks_generated(word)))
        .map(|it| it.trim().trim_matches(['"', '\'']))
        .filter(|it| !it.starts_with("{\""));
    written.flat_map(|it| readings(it).chain(in_login(it)).chain([it.to_owned()])).collect()
}

/// That of `user:password` in base64, as in Docker's `auth`.
fn in_login(encoded: &str) -> Option<String> {
    let login: String = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    Some(login.split_once(':')?.1.to_owned())
}
