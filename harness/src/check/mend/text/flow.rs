//! Adds to, and cuts from, lists and maps in brackets, as all of JSON's are.

use std::ops::Range;

use regex::regex;

use super::clip::Clip;
use super::node::{Node, line_end, line_start};
use super::style::Style;

/// An item at `index`, or else an entry at the end. `clip` is told whether it gets lines of its own.
pub fn add(
    parent: Node,
    index: Option<usize>,
    clip: impl Fn(bool) -> Option<Clip>,
    style: &Style,
) -> Option<String> {
    let all = parent.is_flow().then(|| parent.children())?;
    let Some(&last) = all.last() else { return add_first(parent, clip(style.is_pretty_json)?, style) };
    let next = index.and_then(|it| all.get(it).copied());
    let beside = next.unwrap_or(last);
    if remark(beside).is_none() {
        let clip = clip(false).filter(|it| it.above.is_empty() && it.remark.is_empty())?;
        let (at, text) = match next {
            Some(next) => (next.start, format!("{}{}", clip.body, style.comma)),
            None => (last.end(), format!("{}{}", style.comma, clip.body)),
        };
        return parent.spliced([(at..at, &text)]);
    }
    let has_comma = comma(beside).is_some();
    let lines = clip(true)?.lines(&beside.margin(), if has_comma { "," } else { "" }, style);
    let (end, below) = (last.end(), line_end(last.text, last.end()));
    match next.map(Node::top) {
        Some(top) if has_comma => parent.spliced([(top..top, &lines)]),
        Some(top) => parent.spliced([(top..top, &clip(true)?.lines(&beside.margin(), ",", style))]),
        None => parent.spliced([(end..end, if has_comma { "" } else { "," }), (below..below, &lines)]),
    }
}

fn add_first(parent: Node, clip: Clip, style: &Style) -> Option<String> {
    let inside = parent.spot.value.start + 1..parent.spot.value.end - 1;
    if style.is_pretty_json {
        let margin = parent.margin();
        let lines = clip.lines(&format!("{margin}{}", style.indent), "", style);
        return parent.spliced([(inside, &format!("{}{lines}{margin}", style.line_end))]);
    }
    // What `<<` has brought in is no child of its own.
    let comma = if parent.spot.children.is_empty() { "" } else { style.comma };
    (clip.above.is_empty() && clip.remark.is_empty()).then_some(())?;
    parent.spliced([(inside.start..inside.start, &format!("{}{comma}", clip.body))])
}

/// The text without `own`, and what it was. The comments above it go along only if it `moves`.
pub fn cut(parent: Node, own: Node, moves: bool) -> Option<(String, Clip)> {
    let (text, all) = (own.text, parent.is_flow().then(|| parent.children())?);
    let at = all.iter().position(|it| it.start == own.start)?;
    let mut clip = Clip { margin: own.margin(), ..Clip::new(text[own.start..own.end()].to_owned(), false) };
    let inside = parent.spot.value.start + 1..parent.spot.value.end - 1;
    if text[inside.clone()].trim().trim_end_matches(',') == clip.body {
        return Some((own.spliced([(inside, "")])?, clip));
    }
    let (own_comma, before) = (comma(own), at.checked_sub(1).map(|it| all[it]));
    let spare = before.filter(|_| own_comma.is_none()).and_then(comma);
    let rest = if let Some(remark) = remark(own) {
        let line = line_start(text, own.start);
        let top = if moves { own.top() } else { line };
        (clip.above, clip.remark) = (text[top..line].to_owned(), remark.to_owned());
        own.spliced([(spare.unwrap_or(top..top), ""), (top..line_end(text, own.end()), "")])
    } else if let Some(comma) = own_comma {
        let after = text[comma.end..].trim_start();
        let end = if after.starts_with('#') { comma.end } else { text.len() - after.len() };
        own.spliced([(own.start..end, "")])
    } else {
        let comma = spare?;
        let is_bare = text.get(comma.end..own.start)?.trim().is_empty();
        own.spliced([(comma.clone(), ""), (if is_bare { comma.end } else { own.start }..own.end(), "")])
    };
    Some((rest?, clip))
}

/// The one that follows it.
fn comma(node: Node) -> Option<Range<usize>> {
    let found = regex!(r"^\s*,").find(&node.text[node.end()..])?;
    Some(node.end() + found.end() - 1..node.end() + found.end())
}

/// If it has its lines to itself: the comment after it, or nothing.
fn remark(node: Node<'_>) -> Option<&str> {
    let rest = regex!(r"^(?:[ \t]*,)?([ \t]*(?:#[^\r\n]*)?)\r?\n").captures(&node.text[node.end()..]);
    Some(rest.filter(|_| node.starts_a_line())?.get(1)?.as_str())
}
