mod layouts;
mod near_misses;
mod random;

use serde_json::Value as Json;

use super::differ;
use super::text::{self, Parsed};

/// The text with its first document changed to `new`, step by step.
fn edited(text: &str, new: &Json) -> Option<String> {
    let parsed = Parsed::of(text)?;
    let mut wanted = parsed.json.clone();
    wanted[0] = new.clone();
    let steps = differ::steps(&parsed.json, &wanted);
    let (text, parsed) = steps
        .iter()
        .try_fold((text.to_owned(), parsed), |(text, parsed), it| text::edit(&text, &parsed, it))?;
    assert_eq!(parsed.json, wanted);
    Some(text)
}
