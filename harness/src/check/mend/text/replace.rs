//! Gives a node another value or another key, in the quotes that it has.

use serde_json::Value as Json;

use super::block;
use super::clip::Clip;
use super::node::{Lead, Node};
use super::style::{Style, is_nested, quoted};

/// The best text comes first.
pub fn value(node: Node, new: &Json, style: &Style) -> Vec<String> {
    if is_nested(new) && node.is_in_a_block() && !(node.is_flow() && is_nested(node.json)) {
        return block::open(node, &Clip::new(style.block(new), true), style).into_iter().collect();
    }
    let is_block_text = node.text[node.after_lead()..].trim_start().starts_with(['|', '>']);
    let is_inline = !node.spot.is_block && !node.is_left_out() && !is_block_text;
    let put = |text: String| match is_inline || node.lead == Lead::Nothing {
        true => node.spliced([(node.spot.value.start..node.end(), &text)]),
        false => node.spliced([(node.after_lead()..node.end(), &format!(" {text}"))]),
    };
    let alike = node.json.as_str().zip(new.as_str()).and_then(|(old, new)| {
        match in_the_same_quotes(node.written(), new).filter(|_| is_inline) {
            Some(text) => put(text),
            // Other text that is not in quotes could be taken for a date or the like.
            None if is_block_text || new.contains([' ', '$', '/']) => line_by_line(node, old, new),
            None => None,
        }
    });
    let fresh = style
        .in_brackets(new, style.is_pretty_json)
        .replace('\n', &format!("{}{}", style.line_end, node.margin()));
    alike.into_iter().chain(put(fresh)).collect()
}

pub fn key(node: Node, new: &str, style: &Style) -> Option<String> {
    let old = node.key()?;
    let text = in_the_same_quotes(&node.text[old.clone()], new).unwrap_or_else(|| style.flow(&new.into()));
    node.spliced([(old, &text)])
}

fn in_the_same_quotes(written: &str, new: &str) -> Option<String> {
    match written.chars().next()? {
        '"' => Some(quoted(new)),
        '\'' if new.is_ascii() && !new.contains(char::is_control) => {
            Some(format!("'{}'", new.replace('\'', "''")))
        }
        _ => None,
    }
}

/// Keeps the layout of text that is not in quotes.
fn line_by_line(node: Node, old: &str, new: &str) -> Option<String> {
    (old.lines().count() == new.lines().count()).then_some(())?;
    let (mut text, mut rest) = (String::new(), node.written());
    for (old, new) in old.lines().zip(new.lines()) {
        let (before, after) = rest.split_once(old)?;
        text.extend([before, new]);
        rest = after;
    }
    node.spliced([(node.spot.value.clone(), &(text + rest))])
}
