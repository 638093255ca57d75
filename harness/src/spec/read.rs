//! Fills types from a YAML tree, noting each mistake and going on.

use std::any::Any;
use std::collections::HashMap;

use super::problems::Problems;
use super::yaml::{Kind, MapEntry, Node};
use super::{Located, hints};
use crate::model::did_you_mean;

#[derive(Default)]
pub struct Reader {
    pub problems: Problems,
    /// What has been made of a node. A step that aliases share is compiled once.
    pub made: HashMap<*const Node, Box<dyn Any>>,
    /// How many have been compiled.
    pub expressions: usize,
    /// What is written, is no mistake, and has no effect.
    pub notices: Vec<String>,
}

pub trait Read: Sized {
    /// Nothing, or a stand-in that keeps later checks quiet, once a mistake has been noted.
    fn read(node: &Node, reader: &mut Reader) -> Option<Self>;
}

impl Reader {
    /// Reads another file, whose mistakes go with these.
    pub fn with<T>(problems: &mut Problems, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut reader = Self { problems: std::mem::take(problems), ..Self::default() };
        let read = read(&mut reader);
        *problems = reader.problems;
        read
    }

    /// Notes that `node` is not `wanted`.
    pub fn refuse<T>(&mut self, node: &Node, wanted: &str, help: Option<&str>) -> Option<T> {
        let found = match &node.kind {
            Kind::Broken => return None,
            _ if node.is_missing() => "nothing".to_owned(),
            Kind::Scalar { text, .. } => format!("`{}`", text.lines().next().unwrap_or_default()),
            Kind::List(_) => "a list".to_owned(),
            Kind::Map(_) => "a map".to_owned(),
        };
        self.problems.help(&node.place, format!("expected {wanted}, found {found}"), help);
        None
    }

    /// A scalar as it is written, so that `1.30` stays itself.
    pub fn text<'a>(&mut self, node: &'a Node, wanted: &str) -> Option<&'a str> {
        let text = node.text().filter(|_| !node.is_missing());
        text.or_else(|| self.refuse(node, wanted, hints::for_value(node)))
    }

    /// A scalar that `parse` accepts.
    pub fn parsed<T>(&mut self, node: &Node, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        node.text().and_then(parse).or_else(|| self.refuse(node, wanted, None))
    }

    pub fn map<'a>(&mut self, node: &'a Node, wanted: &str) -> Option<&'a [MapEntry]> {
        match &node.kind {
            Kind::Map(entries) => Some(entries),
            _ if node.is_null() => Some(&[]),
            _ => self.refuse(node, wanted, None),
        }
    }

    /// The entries of a map with fixed keys. A mistyped key is read as the one that was meant.
    pub fn fields<'a>(&mut self, node: &'a Node, shape: &Shape) -> Option<Vec<(&'static str, &'a MapEntry)>> {
        let mut fields = Vec::new();
        let free: Vec<_> = shape.keys.iter().filter(|key| node.entry(key).is_none()).collect();
        for entry in self.map(node, &format!("{}, which is a map", shape.noun))? {
            let name = entry.0.text().unwrap_or_default();
            if let Some(key) = shape.keys.iter().find(|key| **key == name) {
                fields.push((*key, entry));
            } else if !(shape.extensible && name.starts_with("x-") || self.problems.is_full()) {
                let foreign = hints::for_foreign_key(shape.noun, name);
                let help = foreign.map(str::to_owned).or_else(|| did_you_mean(name, &free));
                let meant =
                    free.iter().copied().find(|key| help.is_some() && did_you_mean(name, [key]) == help);
                let help = help.unwrap_or_else(|| format!("its keys are {}", shape.keys.join(", ")));
                let message = format!("unknown key `{name}` in {}", shape.noun);
                self.problems.advise(&entry.0.place, message, help);
                fields.extend(meant.map(|key| (*key, entry)));
            }
        }
        for key in shape.required.iter().filter(|key| !fields.iter().any(|(found, _)| found == *key)) {
            self.problems.add(&node.place, format!("{} needs `{key}`", shape.noun));
        }
        Some(fields)
    }
}

pub struct Shape {
    pub noun: &'static str,
    pub keys: &'static [&'static str],
    pub required: &'static [&'static str],
    /// Keys that start with `x-` are passed over.
    pub extensible: bool,
}

/// Declares maps with fixed keys, each once: as a struct, its reader and its schema.
macro_rules! written {
    ($($(#[$meta:meta])* $name:ident($noun:literal $(, requires [$($required:literal),*])? $(, extensible $extensible:literal)?) {
        $($(#[$field_meta:meta])* $key:literal $field:ident: $type:ty,)*
    })*) => {$(
        #[derive(Default, schemars::JsonSchema)]
        $(#[$meta])*
        #[schemars(deny_unknown_fields, extend("required" = [$($($required),*)?]))]
        pub struct $name {
            $($(#[$field_meta])* #[schemars(rename = $key, required)] pub $field: Option<$type>,)*
            /// The keys that are written, even with a bad value.
            #[schemars(skip)]
            pub keys: indexmap::IndexMap<&'static str, $crate::spec::read::Written>,
        }

        impl $name {
            /// `shape` may leave out some of its keys.
            pub fn read_as(shape: &$crate::spec::read::Shape, node: &$crate::spec::yaml::Node, reader: &mut $crate::spec::read::Reader) -> Option<Self> {
                use $crate::spec::read::{Read, Written};
                let mut this = Self::default();
                for (name, (key, value)) in reader.fields(node, shape)? {
                    this.keys.insert(name, Written { key: key.place.clone(), value: value.clone() });
                    $(if name == $key {
                        this.$field = Read::read(value, reader);
                    })*
                }
                Some(this)
            }
        }

        impl $crate::spec::read::Read for $name {
            fn read(node: &$crate::spec::yaml::Node, reader: &mut $crate::spec::read::Reader) -> Option<Self> {
                let shape = $crate::spec::read::Shape { noun: $noun, keys: &[$($key),*], required: &[$($($required),*)?], extensible: false $(|| $extensible)? };
                Self::read_as(&shape, node, reader)
            }
        }
    )*};
}
pub(super) use written;

/// Types whose reader is a parser, each with what it expects.
macro_rules! parsed {
    ($($type:ty, $wanted:literal, $parse:expr;)*) => {$(
        impl $crate::spec::read::Read for $type {
            fn read(node: &$crate::spec::yaml::Node, reader: &mut $crate::spec::read::Reader) -> Option<Self> {
                reader.parsed(node, $wanted, $parse)
            }
        }
    )*};
}
pub(super) use parsed;

#[derive(Clone)]
pub struct Written {
    pub key: super::Place,
    pub value: std::rc::Rc<Node>,
}

impl<T: Read> Read for Vec<T> {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        match &node.kind {
            Kind::List(items) => Some(items.iter().filter_map(|item| T::read(item, reader)).collect()),
            _ if node.is_null() => Some(Self::new()),
            _ => reader.refuse(node, "a list", Some("start each item with `- `, or write `[a, b]`")),
        }
    }
}

/// A list, or a single item in its place.
pub struct OneOrMore<T>(pub Vec<T>);

impl<T: Read> Read for OneOrMore<T> {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let is_list = matches!(node.kind, Kind::List(_));
        Some(Self(if is_list { Vec::read(node, reader)? } else { vec![T::read(node, reader)?] }))
    }
}

/// A map whose keys are the user's.
#[derive(Clone)]
pub struct Pairs<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Pairs<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Read, V: Read> Read for Pairs<K, V> {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let entries = reader.map(node, "a map such as `{name: value}`")?;
        let pair = |(key, value): &MapEntry| K::read(key, reader).zip(V::read(value, reader));
        Some(Self(entries.iter().filter_map(pair).collect()))
    }
}

impl<T: Read> Read for Located<T> {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        T::read(node, reader).map(|value| node.place.holding(value))
    }
}
