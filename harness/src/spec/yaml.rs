//! YAML text to a tree that knows its places, with aliases and merge keys resolved.
//!
//! A deserializer stops at the first mistake. The tree lets every later stage go on after one.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use serde_saphyr::granit_parser::{ErrorKind, Event, Parser, ScalarStyle, Span, StrInput};

use super::place::File;
use super::problems::Problems;
use super::{Place, hints, limits};

pub type MapEntry = (Rc<Node>, Rc<Node>);

pub struct Node {
    pub place: Place,
    pub kind: Kind,
    size: Size,
}

pub enum Kind {
    Scalar {
        text: String,
        plain: bool,
    },
    List(Vec<Rc<Node>>),
    /// Keys are distinct scalars.
    Map(Vec<MapEntry>),
    /// Its mistake has been reported.
    Broken,
}

/// What a node amounts to once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    height: usize,
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Scalar { plain: true, .. })
    }

    /// Nothing at all is written.
    pub fn is_missing(&self) -> bool {
        self.is_plain() && self.text() == Some("")
    }

    pub fn is_null(&self) -> bool {
        self.is_plain() && matches!(self.text(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn entries(&self) -> &[MapEntry] {
        match &self.kind {
            Kind::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn entry(&self, key: &str) -> Option<&MapEntry> {
        self.entries().iter().find(|(name, _)| name.text() == Some(key))
    }

    /// The text under a key, which is empty if there is none.
    pub fn field(&self, key: &str) -> &str {
        self.entry(key).and_then(|(_, value)| value.text()).unwrap_or_default()
    }

    fn broken(place: Place) -> Rc<Self> {
        Rc::new(Self { place, kind: Kind::Broken, size: Size::default() })
    }
}

/// The file's one document. Nothing if it has none, or a mistake after which YAML cannot be read.
pub fn parse(file: &Arc<File>, problems: &mut Problems) -> Option<Rc<Node>> {
    let documents = documents(file, 2, problems)?;
    if let Some(second) = documents.get(1) {
        let help = "a file holds one scenario; put manifests in files of their own, or in `stdin`";
        problems.help(&second.place, "a second YAML document", Some(help));
    } else if documents.is_empty() {
        let help = file.named_at.is_none().then_some("`kubelore new NAME` writes a scenario to start from");
        problems.help(&Place { file: Arc::clone(file), range: 0..0, quote: None }, "the file is empty", help);
    }
    documents.into_iter().next()
}

/// The first `most` that are not empty.
pub fn documents(file: &Arc<File>, most: usize, problems: &mut Problems) -> Option<Vec<Rc<Node>>> {
    let events = Parser::new_from_str(&file.text);
    let mut tree = Tree { file, events, problems, anchors: HashMap::new(), total: Size::default() };
    let mut documents: Vec<Rc<Node>> = Vec::new();
    while documents.len() < most {
        let (event, span) = tree.next()?;
        if matches!(event, Event::StreamEnd { .. }) {
            break;
        } else if event.is_node() {
            documents.extend(Some(tree.node(&event, span, 0)?).filter(|node| !node.is_missing()));
        }
    }
    Some(documents)
}

struct Tree<'a> {
    file: &'a Arc<File>,
    events: Parser<'a, StrInput<'a>>,
    problems: &'a mut Problems,
    anchors: HashMap<usize, Rc<Node>>,
    total: Size,
}

impl<'a> Tree<'a> {
    fn place(&self, range: Range<usize>) -> Place {
        let [start, end] = [range.start, range.end].map(|at| self.file.text.floor_char_boundary(at));
        Place { file: Arc::clone(self.file), range: start..end.max(start), quote: None }
    }

    fn at(&self, span: Span) -> Place {
        self.place(span.byte_range().unwrap_or_default())
    }

    fn next(&mut self) -> Option<(Event<'a>, Span)> {
        loop {
            match self.events.next()? {
                Ok((event, span)) if event.is_node() || is_end(&event) => return Some((event, span)),
                Ok(_) => {}
                // The parser looks ahead, and can meet its own, higher limit first.
                Err(error) if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) => {
                    let at = error.marker().byte_offset().unwrap_or_default();
                    self.spend(&self.place(at..at), Size::default(), limits::NESTING + 1)?;
                }
                Err(error) => {
                    let at = error.marker().byte_offset().unwrap_or_default();
                    let place = self.place(at..at);
                    let help = hints::for_syntax(&place);
                    self.problems.help(&place, format!("bad YAML: {}", error.info()), help);
                    return None;
                }
            }
        }
    }

    fn node(&mut self, event: &Event, span: Span, depth: usize) -> Option<Rc<Node>> {
        let mut place = self.at(span);
        if let Some(anchor) = event.alias_id() {
            let Some(node) = self.anchors.get(&anchor).cloned() else {
                self.problems.add(&place, "an alias inside the value that it names");
                return None;
            };
            return self.spend(&place, node.size, depth).map(|()| node);
        }
        let before = self.total;
        let bytes = event.scalar().map_or(0, |(text, _)| text.len());
        self.spend(&place, Size { nodes: 1, bytes, height: 1 }, depth)?;
        let mut height = 1;
        let mut kind = if let Some((text, style)) = event.scalar() {
            place.quote = match style {
                ScalarStyle::SingleQuoted { .. } => Some('\''),
                ScalarStyle::DoubleQuoted { .. } => Some('"'),
                _ => None,
            };
            let plain = matches!(style, ScalarStyle::Plain { .. });
            if plain && hints::looks_cut(&place) {
                self.problems.help(&place, "` #` ends this text and starts a comment", Some(hints::COMMENT));
            }
            let implicit = matches!(style, ScalarStyle::Plain { implicit: true, .. });
            Kind::Scalar { text: if implicit { String::new() } else { text.to_owned() }, plain }
        } else {
            let items = self.items(&mut place, depth + 1)?;
            height += items.iter().map(|item| item.size.height).max().unwrap_or(0);
            match event {
                Event::MappingStart { .. } => Kind::Map(self.map(&items)),
                _ => Kind::List(items),
            }
        };
        if event.tag().is_some() {
            let tag = span.tag_span().map_or_else(|| place.clone(), |span| self.at(span));
            self.problems.help(&tag, "YAML reads this `!` as a tag, and drops it", Some(hints::TAG));
            kind = Kind::Broken;
        }
        let size =
            Size { nodes: self.total.nodes - before.nodes, bytes: self.total.bytes - before.bytes, height };
        let node = Rc::new(Node { place, kind, size });
        self.anchors.extend(event.anchor_id().map(|anchor| (anchor, Rc::clone(&node))));
        Some(node)
    }

    /// The nodes up to the end of a list or map, over which `place` is stretched.
    fn items(&mut self, place: &mut Place, depth: usize) -> Option<Vec<Rc<Node>>> {
        let mut items = Vec::new();
        loop {
            let (event, span) = self.next()?;
            if is_end(&event) {
                place.range.end = self.at(span).range.end.max(place.range.start);
                return Some(items);
            }
            items.push(self.node(&event, span, depth)?);
        }
    }

    fn spend(&mut self, place: &Place, size: Size, depth: usize) -> Option<()> {
        self.total.nodes += size.nodes;
        self.total.bytes += size.bytes;
        let message = if self.total.nodes > limits::NODES {
            format!("with its aliases expanded, the file passes the limit of {} values", limits::NODES)
        } else if self.total.bytes > limits::EXPANDED_BYTES {
            let mebibytes = limits::EXPANDED_BYTES >> 20;
            format!("with its aliases expanded, the file passes the limit of {mebibytes} MiB")
        } else if depth + size.height > limits::NESTING {
            format!("the YAML nests deeper than the limit of {} levels", limits::NESTING)
        } else {
            return Some(());
        };
        self.problems.add(place, message);
        None
    }

    /// Pairs keys with values. Merged entries come first, without those that the map overrides.
    fn map(&mut self, items: &[Rc<Node>]) -> Vec<MapEntry> {
        let (mut own, mut merged, mut seen) = (Vec::<MapEntry>::new(), Vec::new(), HashSet::new());
        for [key, value] in items.as_chunks().0 {
            let Some(name) = key.text() else {
                if !matches!(key.kind, Kind::Broken) {
                    self.problems.help(&key.place, "a key must be text", Some(hints::QUOTE));
                }
                continue;
            };
            if let Some((_, previous)) = own.last_mut()
                && value.is_missing()
                && hints::is_cut_by_comma(previous, key)
            {
                self.problems.help(&previous.place, "a comma ends this value early", Some(hints::COMMA));
                *previous = Node::broken(previous.place.clone());
            } else if !seen.insert(name) {
                self.problems.add(&key.place, format!("duplicate key `{name}`"));
            } else if name == "<<" && key.is_plain() {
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

fn is_end(event: &Event) -> bool {
    matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. } | Event::StreamEnd { .. })
}
