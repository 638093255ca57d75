//! A value of a scenario file, with its place.

use std::rc::Rc;

use super::Place;

pub type MapEntry = (Rc<Node>, Rc<Node>);

pub struct Node {
    pub place: Place,
    pub kind: Kind,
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

impl Node {
    pub fn text(&self) -> Option<&str> {
        if let Kind::Scalar { text, .. } = &self.kind { Some(text) } else { None }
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

    pub fn items(&self) -> &[Rc<Self>] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    pub fn entries(&self) -> &[MapEntry] {
        if let Kind::Map(entries) = &self.kind { entries } else { &[] }
    }

    pub fn entry(&self, key: &str) -> Option<&MapEntry> {
        self.entries().iter().find(|(name, _)| name.text() == Some(key))
    }

    /// The text under a key, which is empty if there is none.
    pub fn field(&self, key: &str) -> &str {
        self.entry(key).and_then(|(_, value)| value.text()).unwrap_or_default()
    }
}
