//! Taking things out of text: what a pattern matches, and YAML.

use std::collections::BTreeMap;
use std::sync::Arc;

use cel::common::types::CelBytes;
use parking_lot::Mutex;
use regex::Regex;
use serde_json::Value as Json;

use super::Entry;
use super::call::Call;
use crate::expr::outcome::{CelResult, Outcome, result};

pub const YAML_DECODE: &str = "yaml.decode";

pub(super) const ENTRIES: &[Entry] = &[
    entry!(".find(pattern)", |call| result(
        call.parsed(1, regex)?.find(call.text(0)?).map_or("", |found| found.as_str())
    )),
    entry!(".findAll(pattern)", |call| find_all(call, -1)),
    entry!(".findAll(pattern, limit)", |call| find_all(call, call.int(2)?)),
    entry!("jsonpatch.escapeKey(key)", |call| result(call.text(0)?.replace('~', "~0").replace('/', "~1"))),
    entry!("yaml.decode(text)", |call| result(yaml(call)?)),
];

/// To compile a pattern takes far longer than to use it, so recent ones are kept.
pub fn regex(pattern: &str) -> Result<Arc<Regex>, String> {
    const KEPT: usize = 128;
    static RECENT: Mutex<BTreeMap<String, Arc<Regex>>> = Mutex::new(BTreeMap::new());
    if let Some(known) = RECENT.lock().get(pattern) {
        return Ok(Arc::clone(known));
    }
    let regex = Regex::new(pattern).map_err(|error| {
        // The lines before the last quote the pattern.
        let message = error.to_string();
        let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("the pattern is no regular expression: {cause}")
    })?;
    let mut recent = RECENT.lock();
    if recent.len() == KEPT {
        recent.clear();
    }
    Ok(Arc::clone(recent.entry(pattern.to_owned()).or_insert(regex.into())))
}

/// A negative limit is none.
fn find_all<'b, 'v>(call: &Call, limit: i64) -> Outcome<'b, 'v> {
    let limit = usize::try_from(limit).unwrap_or(usize::MAX);
    let pattern = call.parsed(1, regex)?;
    result(pattern.find_iter(call.text(0)?).take(limit).map(|found| found.as_str()).collect::<Json>())
}

/// As kubectl reads it, with YAML 1.1's `yes` and `0644`.
fn yaml(call: &Call) -> CelResult<Json> {
    let text = match call.any(0).downcast_ref::<CelBytes>() {
        Some(bytes) => str::from_utf8(bytes.inner()).map_err(|error| call.refuse(error))?,
        None => call.text(0)?,
    };
    let options = serde_saphyr::options! { legacy_octal_numbers: true, with_snippet: false };
    let mut documents = serde_saphyr::from_multiple_with_options(text, options)
        .map_err(|error| call.refuse(error.render_with_formatter(&serde_saphyr::UserMessageFormatter)))?;
    match documents.len() {
        0 | 1 => Ok(documents.pop().unwrap_or_default()),
        count => Err(call.refuse(format!("it has {count} documents"))),
    }
}
