//! The ways in which a value may be printed, and the values that are not worth hiding.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use regex::Regex;
use serde_json::Value as Json;

use crate::model::text::{SHORTEST, pattern};

/// A longer text is a file, whose lines are found one by one however it is quoted.
const LONGEST_QUOTED: usize = 4096;
/// The length of a line of the `base64` program.
const WRAPPED: usize = 76;

/// Also those of each of its lines, and of the password in a line such as `password=...`: a program may print one alone.
pub fn of(value: &str) -> BTreeSet<String> {
    if !is_worth_hiding(value.trim()) {
        return BTreeSet::new();
    }
    let passwords = super::passwords::inside(value);
    let settings: Vec<&str> =
        passwords.iter().map(String::as_str).filter(|part| is_worth_hiding(part)).collect();
    let lines = value.lines().map(str::trim).filter(|line| !is_outline(line));
    let parts =
        [value.trim()].into_iter().chain(lines).filter(|part| is_worth_hiding(part)).chain(settings.clone());
    // Twice, as in JSON that is itself in the quotes of a shell line.
    let once: BTreeSet<String> = parts.unique().flat_map(escaped).collect();
    once.iter()
        .flat_map(|form| escaped(form))
        .chain(settings.into_iter().chain([value]).flat_map(encoded))
        .collect()
}

/// A value as a manifest has it, which may be base64.
pub fn verbatim(text: &str) -> Option<String> {
    is_worth_hiding(text.trim()).then(|| text.trim().to_owned())
}

fn is_worth_hiding(text: &str) -> bool {
    text.chars().nth(SHORTEST - 1).is_some() && !is_trivial(text)
}

/// Every report is full of these words.
pub fn is_trivial(value: &str) -> bool {
    const WORDS: [&str; 6] = ["true", "false", "null", "none", "default", "kube-system"];
    WORDS.iter().any(|word| value.trim().eq_ignore_ascii_case(word))
}

/// A line that a file in a Secret has in common with any manifest, such as `metadata:`.
fn is_outline(line: &str) -> bool {
    static OUTLINE: LazyLock<Regex> = LazyLock::new(|| {
        let outline = r#"^(?:- )?"?(?:[A-Za-z_-]+"?: *(?:true|false|null|""|[|>]-?|[\[\]{}]*)|(?:apiVersion|kind)"?: "?[A-Za-z0-9./]+"?),?$"#;
        pattern(outline)
    });
    OUTLINE.is_match(line)
}

/// What Kubernetes itself keeps beside the token, in a Secret of this type.
pub fn is_public(secret_type: &str, key: &str) -> bool {
    match secret_type {
        "kubernetes.io/service-account-token" => ["namespace", "ca.crt", "service-ca.crt"].contains(&key),
        "bootstrap.kubernetes.io/token" => key != "token-secret",
        _ => false,
    }
}

/// The text as it is, and as a shell, JSON, Go, YAML and a URL would have it inside their quotes.
fn escaped(text: &str) -> Vec<String> {
    if text.len() > LONGEST_QUOTED || text.chars().all(|c| c.is_ascii_alphanumeric()) {
        return vec![text.to_owned()];
    }
    let quoted = Json::from(text).to_string();
    let json = &quoted[1..quoted.len() - 1];
    let go = json.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026");
    let url = form_urlencoded::byte_serialize(text.as_bytes()).collect();
    vec![text.to_owned(), text.replace('\'', r"'\''"), text.replace('\'', "''"), json.to_owned(), go, url]
}

/// In base64, alone and inside a longer text such as `user:password`; and as Go prints bytes.
fn encoded(value: &str) -> Vec<String> {
    let whole = BASE64_STANDARD.encode(value);
    if value.len() > LONGEST_QUOTED {
        return vec![whole];
    }
    let inside = (0..3).map(|before: usize| {
        let bytes = [&[0, 0][..before], value.trim().as_bytes()].concat();
        // Without the characters that have bits of its neighbours.
        BASE64_STANDARD.encode(&bytes)[(before * 4).div_ceil(3)..bytes.len() * 4 / 3].to_owned()
    });
    let wrapped = whole.as_bytes().chunks(WRAPPED).map(|line| String::from_utf8_lossy(line).into_owned());
    // A shorter piece would turn up by chance.
    let pieces: Vec<String> = inside.chain(wrapped).filter(|piece| piece.len() >= 2 * SHORTEST).collect();
    pieces.into_iter().chain([whole, format!("[{}]", value.bytes().format(" "))]).collect()
}
