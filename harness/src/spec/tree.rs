//! YAML text to a tree, for scenarios and manifests alike: anchors, aliases, merge keys and what they may cost.
//!
//! A [`Builder`] makes the nodes, so that a large manifest becomes JSON with no other tree in between.

use std::collections::HashMap;

use serde_saphyr::granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, Span, StrInput};

pub trait Builder {
    type Node: Clone;
    /// The entries of a map that is being read.
    type Map: Default;
    const NESTING: usize;

    /// Refuses a text that has grown to `total`, or in which an anchor or an alias has just `copied` so much more.
    fn admit(&mut self, total: Size, copied: Size) -> Result<(), String>;

    /// With `merges`, the key is the `<<` that brings in the entries of other maps.
    fn entry(map: &mut Self::Map, key: Self::Node, value: Self::Node, merges: bool) -> Result<(), Flaw>;

    /// The node starts with `event`, at `span`. A list or a map is closed before the byte `end`.
    fn node(&mut self, content: Content<Self>, event: &Event, span: Span, end: usize) -> Self::Node;
}

pub enum Content<'a, B: Builder + ?Sized> {
    Scalar(&'a str, ScalarStyle),
    Alias(&'a B::Node),
    List(Vec<B::Node>),
    Map(B::Map),
}

/// What a node amounts to once its aliases are expanded.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub nodes: usize,
    /// Of their text.
    pub bytes: usize,
}

/// Why the text cannot be read on.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    /// In the parser's words, which may quote the text.
    #[error("bad YAML: {0}")]
    Syntax(String),
    #[error("nests deeper than the limit of {0} levels")]
    TooDeep(usize),
    #[error("{0}")]
    TooLarge(String),
    #[error("an alias inside the value that it names")]
    Circular,
    #[error("a key must be text")]
    Key,
}

type Reading<T> = Result<T, Box<(Flaw, Span)>>;

pub struct Tree<'a, B: Builder> {
    builder: B,
    events: Parser<'a, StrInput<'a>>,
    /// Each with its size and its height.
    anchors: HashMap<usize, (B::Node, Size, usize)>,
    total: Size,
    /// The most levels that the node which is being read reaches down to.
    deepest: usize,
}

impl<'a, B: Builder> Tree<'a, B> {
    pub fn new(text: &'a str, options: Options, builder: B) -> Self {
        let events = Parser::new_from_str_with_options(text, options);
        Self { builder, events, anchors: HashMap::new(), total: Size::default(), deepest: 0 }
    }

    /// The next one. None at the end of the text.
    pub fn document(&mut self) -> Reading<Option<B::Node>> {
        self.next(&mut 0)?.map(|(event, span)| self.node(&event, span, 0)).transpose()
    }

    /// The start of the next node. None after the last of a list or map, whose `end` is then set, or of the text.
    fn next(&mut self, end: &mut usize) -> Reading<Option<(Event<'a>, Span)>> {
        for next in &mut self.events {
            let (event, span) = next.map_err(|error| {
                let flaw = match error.kind() {
                    // The parser looks ahead, and can meet its own, higher limit first.
                    ErrorKind::RecursionLimitExceeded => Flaw::TooDeep(B::NESTING),
                    _ => Flaw::Syntax(error.info().to_string()),
                };
                (flaw, Span::empty(*error.marker()))
            })?;
            if event.is_node() {
                return Ok(Some((event, span)));
            } else if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                *end = span.byte_range().unwrap_or_default().end;
                break;
            }
        }
        Ok(None)
    }

    fn node(&mut self, event: &Event, span: Span, depth: usize) -> Reading<B::Node> {
        let too_large = |message: String| Box::new((Flaw::TooLarge(message), span));
        let (scalar, before) = (event.scalar(), self.total);
        let named = |id: usize| self.anchors.get(&id).ok_or_else(|| Box::new((Flaw::Circular, span)));
        let alias = event.alias_id().map(named).transpose()?;
        let (own, copied, height) = match alias {
            Some(&(_, size, height)) => (size, size, height),
            None => (Size { nodes: 1, bytes: scalar.map_or(0, |(text, _)| text.len()) }, Size::default(), 1),
        };
        self.total = Size { nodes: before.nodes + own.nodes, bytes: before.bytes + own.bytes };
        self.builder.admit(self.total, copied).map_err(too_large)?;
        if depth + height > B::NESTING {
            return Err((Flaw::TooDeep(B::NESTING), span).into());
        }
        let (outer, mut end) = (std::mem::replace(&mut self.deepest, depth + height), 0);
        let content = match (alias, scalar) {
            (Some((original, ..)), _) => Content::Alias(original),
            (_, Some((text, style))) => Content::Scalar(text, style),
            _ if matches!(event, Event::MappingStart { .. }) => Content::Map(self.map(depth + 1, &mut end)?),
            _ => Content::List(self.list(depth + 1, &mut end)?),
        };
        let node = self.builder.node(content, event, span, end);
        if let Some(id) = event.anchor_id() {
            let size =
                Size { nodes: self.total.nodes - before.nodes, bytes: self.total.bytes - before.bytes };
            self.builder.admit(self.total, size).map_err(too_large)?;
            self.anchors.insert(id, (node.clone(), size, self.deepest - depth));
        }
        self.deepest = self.deepest.max(outer);
        Ok(node)
    }

    fn list(&mut self, depth: usize, end: &mut usize) -> Reading<Vec<B::Node>> {
        let mut items = Vec::new();
        while let Some((event, span)) = self.next(end)? {
            items.push(self.node(&event, span, depth)?);
        }
        Ok(items)
    }

    fn map(&mut self, depth: usize, end: &mut usize) -> Reading<B::Map> {
        let mut map = B::Map::default();
        while let Some((first, at)) = self.next(end)? {
            let key = self.node(&first, at, depth)?;
            let Some((event, span)) = self.next(end)? else { break };
            let value = self.node(&event, span, depth)?;
            B::entry(&mut map, key, value, merges(&first)).map_err(|flaw| (flaw, at))?;
        }
        Ok(map)
    }
}

/// As for kubectl, a `<<` in quotes is a key like any other.
fn merges(key: &Event) -> bool {
    let Some(("<<", style)) = key.scalar() else { return false };
    key.tag().map_or(matches!(style, ScalarStyle::Plain { .. }), |tag| tag.suffix() == "merge")
}
