//! YAML text to a tree that knows its places, with aliases and merge keys resolved.
//!
//! A deserializer stops at the first mistake. The tree lets every later stage go on after one.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use serde_saphyr::granit_parser::{Event, Options, ScalarStyle, Span};

pub use super::node::{Kind, MapEntry, Node};
use super::place::File;
use super::problems::Problems;
use super::tree::{Builder, Content, Flaw, Size, Tree};
use super::{Place, hints, limits};

/// The file's one document. Nothing if it has none, or a mistake after which YAML cannot be read.
pub fn parse(file: &Arc<File>, problems: &mut Problems) -> Option<Rc<Node>> {
    let documents = documents(file, 2, problems)?;
    if let Some(second) = documents.get(1) {
        let help = "a file holds one scenario; put manifests in files of their own, or in `stdin`";
        problems.advise(&second.place, "a second YAML document", help);
    } else if documents.is_empty() {
        let help = file.named_at.is_none().then_some("`kubelore new NAME` writes a scenario to start from");
        problems.help(&Place::start_of(Arc::clone(file)), "the file is empty", help);
    }
    documents.into_iter().next()
}

/// The first `most` that are not empty.
pub fn documents(file: &Arc<File>, most: usize, problems: &mut Problems) -> Option<Vec<Rc<Node>>> {
    let mut tree = Tree::new(&file.text, Options::default(), Nodes { file, problems });
    let all = std::iter::from_fn(|| tree.document().transpose());
    let read = all.filter(|it| !it.as_ref().is_ok_and(|node| node.is_missing())).take(most).collect();
    let (flaw, span) = match read {
        Ok(documents) => return Some(documents),
        Err(flaw) => *flaw,
    };
    drop(tree);
    let place = place(file, span.byte_range().unwrap_or_default());
    match flaw {
        Flaw::Syntax(_) => problems.help(&place, flaw.to_string(), hints::for_syntax(&place)),
        Flaw::TooDeep(_) => problems.add(&place, format!("the YAML {flaw}")),
        Flaw::TooLarge(_) | Flaw::Circular | Flaw::Key => problems.add(&place, flaw.to_string()),
    }
    None
}

fn place(file: &Arc<File>, range: Range<usize>) -> Place {
    let [start, end] = [range.start, range.end].map(|at| file.text.floor_char_boundary(at));
    Place { file: Arc::clone(file), range: start..end.max(start), quote: None }
}

struct Nodes<'a> {
    file: &'a Arc<File>,
    problems: &'a mut Problems,
}

impl Builder for Nodes<'_> {
    type Node = Rc<Node>;
    type Map = Vec<(MapEntry, bool)>;
    const NESTING: usize = limits::NESTING;

    fn admit(&mut self, total: Size, _: Size) -> Result<(), String> {
        let limit = if total.nodes > limits::NODES {
            format!("{} values", limits::NODES)
        } else if total.bytes > limits::EXPANDED_BYTES {
            format!("{} MiB", limits::EXPANDED_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(format!("with its aliases expanded, the file passes the limit of {limit}"))
    }

    fn entry(map: &mut Self::Map, key: Rc<Node>, value: Rc<Node>, merges: bool) -> Result<(), Flaw> {
        map.push(((key, value), merges));
        Ok(())
    }

    fn node(&mut self, content: Content<Self>, event: &Event, span: Span, end: usize) -> Rc<Node> {
        let range = span.byte_range().unwrap_or_default();
        let mut own = place(self.file, if event.scalar().is_some() { range } else { range.start..end });
        let mut kind = match content {
            Content::Alias(original) => return Rc::clone(original),
            Content::List(items) => Kind::List(items),
            Content::Map(entries) => Kind::Map(self.map(&entries)),
            Content::Scalar(text, style) => {
                own.quote = match style {
                    ScalarStyle::SingleQuoted { .. } => Some('\''),
                    ScalarStyle::DoubleQuoted { .. } => Some('"'),
                    _ => None,
                };
                let plain = matches!(style, ScalarStyle::Plain { .. });
                if plain && hints::looks_cut(&own) {
                    self.problems.advise(&own, "` #` ends this text and starts a comment", hints::COMMENT);
                }
                let implicit = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                Kind::Scalar { text: if implicit { String::new() } else { text.to_owned() }, plain }
            }
        };
        if event.tag().is_some() {
            let tag = span.tag_span().and_then(|it| it.byte_range()).unwrap_or(own.range.clone());
            let message = "YAML reads this `!` as a tag, and drops it";
            self.problems.advise(&place(self.file, tag), message, hints::TAG);
            kind = Kind::Broken;
        }
        Rc::new(Node { place: own, kind })
    }
}

impl Nodes<'_> {
    /// Merged entries come first, without those that the map overrides.
    fn map(&mut self, entries: &[(MapEntry, bool)]) -> Vec<MapEntry> {
        let (mut own, mut merged, mut seen) = (Vec::<MapEntry>::new(), Vec::new(), HashSet::new());
        for ((key, value), merges) in entries {
            let Some(name) = key.text() else {
                if !matches!(key.kind, Kind::Broken) {
                    self.problems.advise(&key.place, Flaw::Key.to_string(), hints::QUOTE);
                }
                continue;
            };
            if let Some((_, previous)) = own.last_mut()
                && value.is_missing()
                && hints::is_cut_by_comma(previous, key)
            {
                self.problems.advise(&previous.place, "a comma ends this value early", hints::COMMA);
                *previous = Rc::new(Node { place: previous.place.clone(), kind: Kind::Broken });
            } else if !seen.insert(name) {
                self.problems.add(&key.place, format!("duplicate key `{name}`"));
            } else if *merges {
                merged = match &value.kind {
                    Kind::List(maps) => maps.iter().collect(),
                    _ => vec![value],
                };
                if !merged.iter().all(|node| matches!(node.kind, Kind::Map(_))) {
                    self.problems.add(&key.place, "`<<` merges a map, or a list of maps");
                }
            } else {
                own.push((Rc::clone(key), Rc::clone(value)));
            }
        }
        let inherited = merged.into_iter().flat_map(|node| node.entries());
        inherited.filter(|(key, _)| seen.insert(key.text().unwrap_or_default())).cloned().chain(own).collect()
    }
}
