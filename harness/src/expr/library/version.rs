//! Semantic versions. They share `compareTo`, `isLessThan` and `isGreaterThan` with quantities, where those are declared.

use std::cmp::Ordering;

use itertools::Itertools;

use super::call::Call;
use super::{Entry, opaque};
use crate::expr::outcome::{Outcome, result};

pub(super) const ENTRIES: &[Entry] = &[
    entry!("semver(text)", |call| make(call, false)),
    entry!("semver(text, normalize)", |call| make(call, call.truth(1)?)),
    entry!("isSemver(text)", |call| result(Version::parse(call.text(0)?, false).is_ok())),
    entry!("isSemver(text, normalize)", |call| result(Version::parse(call.text(0)?, call.truth(1)?).is_ok())),
    entry!(".major()", |call| part(call, |version| version.major)),
    entry!(".minor()", |call| part(call, |version| version.minor)),
    entry!(".patch()", |call| part(call, |version| version.patch)),
];

#[derive(Clone, Debug)]
pub struct Version(pub semver::Version);

impl Version {
    fn parse(text: &str, normalize: bool) -> Result<Self, String> {
        let tolerant = || normalized(text)?.parse().map_err(|error: semver::Error| error.to_string());
        if normalize {
            return tolerant().map(Self);
        }
        text.parse().map(Self).map_err(|error: semver::Error| match tolerant() {
            Ok(_) => format!("{error}; `semver(text, true)` takes a `v`, leading zeros and missing parts"),
            Err(_) => error.to_string(),
        })
    }

    /// What follows a `+` does not count.
    pub fn order(&self, other: &Self) -> Ordering {
        self.0.cmp_precedence(&other.0)
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.order(other).is_eq()
    }
}

impl Eq for Version {}

/// Without a `v` and leading zeros, and with all three parts.
fn normalized(text: &str) -> Result<String, String> {
    let parts: Vec<&str> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').collect();
    if parts.len() < 3 && text.contains(['-', '+']) {
        return Err("a version with `-` or `+` needs all three numbers before it".into());
    }
    let parts = parts.into_iter().map(|mut part| {
        while let [b'0', b'0'..=b'9', ..] = part.as_bytes() {
            part = &part[1..];
        }
        part
    });
    Ok(parts.pad_using(3, |_| "0").join("."))
}

fn make<'b, 'v>(call: &Call, normalize: bool) -> Outcome<'b, 'v> {
    opaque::outcome(call.parsed(0, |text| Version::parse(text, normalize))?)
}

fn part<'b, 'v>(call: &Call, pick: fn(&semver::Version) -> u64) -> Outcome<'b, 'v> {
    let number = pick(&call.opaque::<Version>(0)?.0);
    result(i64::try_from(number).map_err(|_| call.refuse("the number is too large for an int"))?)
}
