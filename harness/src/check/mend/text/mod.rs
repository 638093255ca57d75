//! Makes one step in YAML or JSON text, and leaves every other byte alone.
//!
//! `block` and `flow` propose texts. One counts only if it reads as the old value with just that step made, so they need
//! not foresee every anchor, tag or odd layout.

mod block;
mod clip;
mod flow;
mod node;
mod replace;
mod style;

use serde_json::{Value as Json, json};

use self::clip::Clip;
use self::node::Node;
pub use self::node::{Parsed, line_end, line_start};
use self::style::Style;
use super::step::{Action, Step, applied, at};
use crate::expr::like::Part;

/// A path starts with the index of a document, and counts nulls. None if the text cannot be edited so.
pub fn edit(text: &str, old: &Parsed, step: &Step) -> Option<(String, Parsed)> {
    let wanted = applied(&old.json, [step])?;
    let style = Style::of(text);
    // Each line has an end while it is edited.
    let lent = if text.ends_with('\n') { "" } else { style.line_end };
    let whole = format!("{text}{lent}");
    let silences = |text: &str| regex::regex!(r"#[ \t]*kubelore").find_iter(text).count();
    let wanted_at_the_end = ended(text).and_then(|it| applied(&it, [step]));
    proposals(&whole, old, step, &style)?.into_iter().find_map(|proposed| {
        let new = match lent.is_empty() {
            true => &proposed,
            false => proposed.strip_suffix("\r\n").or(proposed.strip_suffix('\n'))?,
        };
        let parsed = Parsed::of(new).filter(|it| it.json == wanted && silences(new) >= silences(text))?;
        let is_kept =
            *ended(new).as_ref().unwrap_or(&parsed.json) == *wanted_at_the_end.as_ref().unwrap_or(&wanted);
        is_kept.then(|| (new.to_owned(), parsed))
    })
}

/// The documents as kustomize reads them, if the text may end within a block scalar. That has no last line feed then,
/// while `Parsed` gives it one.
fn ended(text: &str) -> Option<Json> {
    /// A comment anywhere but in a block scalar.
    const MARK: &str = " #end-of-the-text";
    fn cut_off(json: &mut Json) {
        match json {
            Json::String(text) => text.truncate(text.rfind(MARK).unwrap_or(text.len())),
            Json::Array(all) => all.iter_mut().for_each(cut_off),
            Json::Object(map) => map.values_mut().for_each(cut_off),
            _ => {}
        }
    }
    (!text.ends_with('\n') && regex::regex!(r"\s[|>][-+0-9]*\s").is_match(text)).then_some(())?;
    let mut json = Parsed::of(&format!("{text}{MARK}"))?.json;
    cut_off(&mut json);
    Some(json)
}

fn proposals(text: &str, old: &Parsed, Step { path, action }: &Step, style: &Style) -> Option<Vec<String>> {
    let (root, (last, parent)) = (Node::root(text, old), path.split_last()?);
    Some(match (action, last) {
        (Action::Add(value), _) => {
            add(root.at(parent).filter(|it| !it.is_merged())?, last, value, None, style)
        }
        (Action::Replace(value), _) => match root.at(path)? {
            // A key of its own wins over one that `<<` brings in.
            own if own.is_merged() => add(root.at(parent)?, last, value, None, style),
            own => replace::value(own, value, style),
        },
        (Action::Remove, _) => vec![cut(root, path, false)?.0],
        (Action::Move(from), Part::Key(key)) => vec![replace::key(root.at(from)?, key, style)?],
        (Action::Move(from), Part::Index(_)) => {
            let (rest, clip) = cut(root, from, true)?;
            let parsed = Parsed::of(&rest)?;
            let list = Node::root(&rest, &parsed).at(parent).filter(|it| !it.is_merged())?;
            add(list, last, at(&old.json, from)?, Some(clip), style)
        }
    })
}

/// The comments above it go along only if it `moves`.
fn cut(root: Node, path: &[Part], moves: bool) -> Option<(String, Clip)> {
    let (parent, own) = (root.at(path.split_last()?.1)?, root.at(path).filter(|it| !it.is_merged())?);
    if parent.spot.is_block { block::cut(parent, own, moves) } else { flow::cut(parent, own, moves) }
}

/// `moved` is the text that the value had elsewhere.
fn add(parent: Node, last: &Part, value: &Json, moved: Option<Clip>, style: &Style) -> Vec<String> {
    let (alone, index) = match last {
        Part::Key(key) => (json!({key: value}), None),
        Part::Index(index) => (json!([value]), Some(*index)),
    };
    if parent.spot.is_block || (parent.is_in_a_block() && parent.spot.children.is_empty()) {
        let among_flow = index.is_some() && parent.children().last().is_some_and(|it| it.is_flow());
        let fresh = || match among_flow {
            true => Clip::new(style.flow(value), false),
            false => Clip::new(style.block(&alone), true),
        };
        return block::add(parent, index, &moved.unwrap_or_else(fresh).into_block(), style);
    }
    let fresh = |is_tall: bool| match moved.clone() {
        Some(clip) if !clip.is_block => Some(clip),
        Some(clip) if clip.has_comments() => None,
        _ => Some(Clip::new(style.entry(last, value, is_tall), false)),
    };
    flow::add(parent, index, fresh, style).into_iter().collect()
}
