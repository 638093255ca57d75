//! Values that fit the schema, and that the server stores in no object. `no-match` of one would always hold.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;

use crate::expr::Quantity;
use crate::expr::like::{Part, Path, decoded};
use crate::model::text::pattern;
use crate::observe::Resource;

/// Where it is, what is wrong with it, and what to write.
type Found = (Path, &'static str, &'static str);

/// The first in the manifest.
pub fn value(manifest: &Json, resource: &Resource) -> Option<Found> {
    under(&mut Path::default(), manifest, resource)
}

fn under(path: &mut Path, value: &Json, resource: &Resource) -> Option<Found> {
    let parts: Vec<(Part, &Json)> = match value {
        Json::Object(fields) => fields.iter().map(|(key, it)| (Part::Key(key.clone()), it)).collect(),
        Json::Array(items) => items.iter().enumerate().map(|(index, it)| (Part::Index(index), it)).collect(),
        Json::String(text) => return why(path, text, resource).map(|(why, help)| (path.clone(), why, help)),
        Json::Null if path.keys().eq(["metadata", "name"]) => {
            return Some((path.clone(), "every object has a name", "to mean any, leave this key out"));
        }
        _ => return None,
    };
    parts.into_iter().find_map(|(part, inner)| {
        path.0.push(part);
        let found = under(path, inner, resource);
        path.0.pop();
        found
    })
}

fn why(path: &Path, text: &str, resource: &Resource) -> Option<(&'static str, &'static str)> {
    static FORMS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$",
            // Roles, events and a few more may have colons and capitals.
            r"^[^/%*?^$\\\[\]\s]+$",
            r"^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$",
        ]
        .map(pattern)
    });
    const PATTERNS: &str = "write it in full: there are no patterns here; for those, use `matches()` in CEL";
    let ([strict, loose, label], keys): (&[Regex; 3], Vec<&str>) = (&FORMS, path.keys().collect());
    let is_strict = resource.is_custom()
        || (["", "apps", "batch"].contains(&resource.group()) && resource.kind != "Event");
    match keys[..] {
        ["metadata", "name"] if !(if is_strict { strict } else { loose }).is_match(text) => {
            Some(("no object can have this name", PATTERNS))
        }
        ["metadata", "labels", _] if !label.is_match(text) => {
            Some(("no label can have this value", PATTERNS))
        }
        _ if resource.is_custom() => None,
        _ if path.is_encoded(&resource.kind) && decoded(text).is_none() => Some((
            "this field is always base64, and this text is not",
            "encode it; a Secret's plain text goes in `stringData`",
        )),
        _ if path.is_field("port targetPort maxSurge maxUnavailable minAvailable")
            && !keys.contains(&"selector")
            && text.parse::<i64>().is_ok() =>
        {
            Some((
                "as text, this field is a name or a percentage, and never a number",
                "write it without quotes",
            ))
        }
        [.., "limits" | "requests" | "hard" | "used" | "capacity", _]
            if is_in_map(path) && Quantity::parse(text).is_none() =>
        {
            Some(("this is no quantity", "write one such as 500m or 1Gi"))
        }
        _ => None,
    }
}

/// A LimitRange has a list of the same name as the map `limits`.
fn is_in_map(path: &Path) -> bool {
    matches!(path.0[..], [.., Part::Key(_), Part::Key(_)])
}
