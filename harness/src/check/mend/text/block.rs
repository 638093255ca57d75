//! Adds to, and cuts from, lists and maps that are written by indentation.

use super::clip::Clip;
use super::node::{Lead, Node, line_end, line_start};
use super::style::Style;

/// An item at `index`, or else an entry. The best place comes first.
pub fn add(parent: Node, index: Option<usize>, clip: &Clip, style: &Style) -> Vec<String> {
    let all = parent.children();
    let Some((first, last)) = all.first().zip(all.last()) else {
        return beside_a_merge_key(parent, clip, style)
            .or_else(|| open(parent, clip, style))
            .into_iter()
            .collect();
    };
    let lines = clip.lines(&first.margin(), "", style);
    let insert = |at: usize| parent.spliced([(at..at, &lines)]);
    let before = |next: &Node| match next.starts_a_line() {
        true => insert(next.top()),
        false => {
            parent.spliced([(next.start..next.start, &format!("{}{}", lines.trim_start(), next.margin()))])
        }
    };
    let places = match index {
        Some(index) => vec![all.get(index).map_or_else(|| insert(last.bottom()), before)],
        None => {
            // Near a name, a reader can tell whose it is.
            let short = all.iter().take_while(|it| !it.spot.is_block).last();
            vec![insert(short.unwrap_or(last).bottom()), before(last)]
        }
    };
    places.into_iter().flatten().collect()
}

/// In a map that has no key but `<<`.
fn beside_a_merge_key(parent: Node, clip: &Clip, style: &Style) -> Option<String> {
    let start = parent.spot.is_block.then_some(parent.spot.value.start)?;
    let margin = " ".repeat(start - line_start(parent.text, start));
    let end = line_end(parent.text, parent.end());
    parent.spliced([(end..end, &clip.lines(&margin, "", style))])
}

/// Puts a block in place of the node's value.
pub fn open(node: Node, clip: &Clip, style: &Style) -> Option<String> {
    let (old, after) = (node.after_lead()..node.end(), line_end(node.text, node.end()));
    if node.lead == Lead::Dash {
        let lines = clip.lines(&format!("{}  ", node.margin()), "", style);
        return node.spliced([(old, &format!(" {}", lines.trim()))]);
    }
    let step = if clip.body.starts_with("- ") { &style.before_dash } else { &style.indent };
    node.spliced([(old, ""), (after..after, &clip.lines(&(node.margin() + step), "", style))])
}

/// The text without `own`, and what it was. The comments above it go along only if it `moves`.
pub fn cut(parent: Node, own: Node, moves: bool) -> Option<(String, Clip)> {
    let (text, line, bottom) = (own.text, line_start(own.text, own.start), own.bottom());
    let top = if moves && own.starts_a_line() { own.top() } else { line };
    let body = text[own.start..bottom].trim_end_matches(['\r', '\n']);
    let line_end = Some(if text[..bottom].ends_with("\r\n") { "\r\n" } else { "\n" });
    let clip = Clip {
        above: text[top..line].to_owned(),
        margin: own.margin(),
        line_end,
        ..Clip::new(body.to_owned(), true)
    };
    let empty = if parent.json.is_array() { "[]" } else { "{}" };
    let rest = match (parent.spot.children.len() == 1, own.starts_a_line()) {
        (false, true) => own.spliced([(top..bottom, "")]),
        // The next one takes its place after the dash.
        (false, false) => own.spliced([(own.start..text.len() - text[bottom..].trim_start().len(), "")]),
        (true, true) if parent.is_in_a_block() => {
            let lead = parent.after_lead();
            own.spliced([(lead..lead, &format!(" {empty}")), (top..bottom, "")])
        }
        (true, _) => own.spliced([(own.start..own.start + body.len(), empty)]),
    };
    Some((rest?, clip))
}
