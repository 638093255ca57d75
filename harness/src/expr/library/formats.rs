//! The named formats of text that Kubernetes validates, such as a DNS label.

use base64::Engine;
use chrono::{DateTime, NaiveDate};

use super::call::{Call, Signature};
use super::lists::optional;
use super::url::Url;
use super::{Entry, opaque};
use crate::expr::outcome::{Outcome, result};

pub(super) const ENTRIES: &[Entry] = &[
    entry!("format.dns1123Label()", |call| own(call)),
    entry!("format.dns1123Subdomain()", |call| own(call)),
    entry!("format.dns1035Label()", |call| own(call)),
    entry!("format.dns1123LabelPrefix()", |call| own(call)),
    entry!("format.dns1123SubdomainPrefix()", |call| own(call)),
    entry!("format.dns1035LabelPrefix()", |call| own(call)),
    entry!("format.qualifiedName()", |call| own(call)),
    entry!("format.labelValue()", |call| own(call)),
    entry!("format.uri()", |call| own(call)),
    entry!("format.uuid()", |call| own(call)),
    entry!("format.byte()", |call| own(call)),
    entry!("format.date()", |call| own(call)),
    entry!("format.datetime()", |call| own(call)),
    entry!("format.named(name)", |call| {
        let format = Format::named(call.text(0)?);
        optional(format.map(opaque::outcome).transpose()?.map(|it| it.into_owned()))
    }),
    entry!(".validate(text)", |call| {
        let faults = faults(call.opaque::<Format>(0)?.0, call.text(1)?);
        optional(if faults.is_empty() { None } else { Some(result(faults)?.into_owned()) })
    }),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format(pub &'static str);

impl Format {
    fn named(name: &str) -> Option<Self> {
        let formats = ENTRIES.iter().filter(|entry| entry.signature.arity() == 0);
        formats.map(|entry| Self::of(entry.signature)).find(|format| format.0 == name)
    }

    fn of(signature: Signature) -> Self {
        Self(signature.name().trim_start_matches("format."))
    }
}

fn own<'b, 'v>(call: &Call) -> Outcome<'b, 'v> {
    opaque::outcome(Format::of(call.signature))
}

fn faults(format: &str, text: &str) -> Vec<String> {
    if let Some(whole) = format.strip_suffix("Prefix") {
        // The API server puts one letter in place of a final dash and the character before it.
        let stem = text.strip_suffix('-').and_then(|it| it.get(..it.len().checked_sub(1)?));
        return faults(whole, &stem.map_or_else(|| text.to_owned(), |stem| format!("{stem}a")));
    }
    let (limit, fits, wanted): (usize, bool, &str) = match format {
        "dns1123Label" => (63, is_label(text), "lower-case letters and digits, with `-` between them"),
        "dns1123Subdomain" => (
            253,
            text.split('.').all(is_label),
            "lower-case letters and digits, with `-` or `.` between them",
        ),
        "dns1035Label" => (
            63,
            is_label(text) && text.starts_with(char::is_alphabetic),
            "lower-case letters and digits, with `-` between them and a letter first",
        ),
        "qualifiedName" if let Some((prefix, name)) = text.rsplit_once('/') => {
            let of_prefix =
                faults("dns1123Subdomain", prefix).into_iter().map(|it| format!("the prefix {it}"));
            return of_prefix.chain(faults(format, name)).collect();
        }
        "qualifiedName" | "labelValue" => (
            63,
            is_name(text) || (text.is_empty() && format == "labelValue"),
            "letters and digits, with `-`, `_` or `.` between them",
        ),
        "uri" => return Url::check(text).err().map(str::to_owned).into_iter().collect(),
        "uuid" => (usize::MAX, is_uuid(text), "a UUID"),
        "byte" => {
            (usize::MAX, !text.is_empty() && base64::prelude::BASE64_STANDARD.decode(text).is_ok(), "base64")
        }
        "date" => (
            usize::MAX,
            text.parse().is_ok_and(|date: NaiveDate| text.len() == 10 && date.to_string() == text),
            "a date such as 2025-01-31",
        ),
        _ => (
            usize::MAX,
            !text.contains(' ') && DateTime::parse_from_rfc3339(text).is_ok(),
            "a time such as 2025-01-31T12:00:00Z",
        ),
    };
    let too_long = (text.len() > limit).then(|| format!("must be at most {limit} bytes long"));
    too_long.into_iter().chain((!fits).then(|| format!("must be {wanted}"))).collect()
}

fn is_name(text: &str) -> bool {
    let is_end = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_end) && text.ends_with(is_end) && text.chars().all(|c| is_end(c) || "-_.".contains(c))
}

fn is_label(text: &str) -> bool {
    is_name(text) && !text.contains(|c: char| c.is_ascii_uppercase() || "_.".contains(c))
}

/// Each dash may be left out.
fn is_uuid(text: &str) -> bool {
    let rest = [8, 4, 4, 4, 12].into_iter().try_fold(text, |rest, length| {
        let rest = if length == 8 { rest } else { rest.strip_prefix('-').unwrap_or(rest) };
        let (digits, rest) = rest.split_at_checked(length)?;
        digits.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(rest)
    });
    rest == Some("")
}
