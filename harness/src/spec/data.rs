//! Free-form values: `vars`, and the object of a `stdin`.

use serde_json::Value as Json;

use super::read::{Pairs, Read, Reader};
use super::scalars::{typed, variable};
use super::yaml::{Kind, Node};
use super::{Located, Place, Text};
use crate::expr::like::Part;
use crate::expr::{EvalError, Evaluate, Template, Value};

/// JSON whose strings are templates.
#[derive(Clone, Debug)]
pub enum Data {
    Scalar(Json),
    Text(Text),
    List(Vec<Data>),
    Map(Vec<(Text, Data)>),
}

/// The value of one of `vars`.
#[derive(Clone)]
pub struct Constant(pub Json);

/// A part of another scenario, which is read when that is.
pub struct Raw(pub Json);

/// A value in `with`. As in `vars`, `1.30` stays itself.
pub struct Argument(pub Data);

impl Read for Constant {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        Some(Self(match &node.kind {
            Kind::Scalar { text, .. } if text.contains("${{") => {
                let help = "`vars` are constants; compute a value in `define` or `let`";
                reader.problems.advise(&node.place, "`${{` in a variable", help);
                Json::Null
            }
            Kind::Scalar { .. } | Kind::Broken => json(node),
            Kind::List(_) => Vec::<Self>::read(node, reader)?.into_iter().map(|item| item.0).collect(),
            Kind::Map(_) => {
                let Pairs::<String, Self>(pairs) = Pairs::read(node, reader)?;
                pairs.into_iter().map(|(key, it)| (key, it.0)).collect()
            }
        }))
    }
}

impl Read for Raw {
    fn read(node: &Node, _: &mut Reader) -> Option<Self> {
        Some(Self(json(node)))
    }
}

fn json(node: &Node) -> Json {
    match &node.kind {
        Kind::Scalar { text, plain: true } => variable(text),
        Kind::Scalar { text, .. } => text.as_str().into(),
        Kind::List(items) => items.iter().map(|item| json(item)).collect(),
        Kind::Map(entries) => {
            entries.iter().map(|(key, it)| (key.text().unwrap_or_default(), json(it))).collect()
        }
        Kind::Broken => Json::Null,
    }
}

impl Read for Data {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        match &node.kind {
            Kind::Scalar { text, plain } => match plain.then(|| typed(text)) {
                None | Some(Json::String(_)) => Text::read(node, reader).map(Self::Text),
                Some(value) => Some(Self::Scalar(value)),
            },
            Kind::List(_) => Vec::read(node, reader).map(Self::List),
            Kind::Map(_) => Pairs::read(node, reader).map(|pairs| Self::Map(pairs.0)),
            Kind::Broken => None,
        }
    }
}

impl Read for Argument {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        match node.text().filter(|text| variable(text).is_string()) {
            Some(_) => Text::read(node, reader).map(Data::Text),
            None => Data::read(node, reader),
        }
        .map(Self)
    }
}

impl Data {
    /// From a file of another tool's, in which `${{` is only text.
    pub(super) fn plain(node: &Node) -> Self {
        let text = |node: &Node| node.place.holding(Template::plain(node.text().unwrap_or_default()));
        match &node.kind {
            Kind::Scalar { text, plain: true } if !typed(text).is_string() => Self::Scalar(typed(text)),
            Kind::Scalar { .. } | Kind::Broken => Self::Text(text(node)),
            Kind::List(items) => Self::List(items.iter().map(|item| Self::plain(item)).collect()),
            Kind::Map(entries) => {
                Self::Map(entries.iter().map(|(key, value)| (text(key), Self::plain(value))).collect())
            }
        }
    }

    /// As JSON, with what `evaluate` gives for each expression.
    pub fn fill(&self, evaluate: Evaluate) -> Result<Json, Located<EvalError>> {
        Ok(match self {
            Self::Scalar(value) => value.clone(),
            Self::Text(_) => self.value(evaluate)?.to_json(),
            Self::List(items) => items.iter().map(|item| item.fill(evaluate)).collect::<Result<_, _>>()?,
            Self::Map(entries) => {
                let entry = |(key, value): &(Text, Self)| {
                    let key = key.value.fill(evaluate).map_err(|error| key.place.holding(error))?;
                    Ok((key, value.fill(evaluate)?))
                };
                entries.iter().map(entry).collect::<Result<_, _>>()?
            }
        })
    }

    /// As `fill`, but one whole expression keeps even a type that JSON lacks.
    pub fn value(&self, evaluate: Evaluate) -> Result<Value, Located<EvalError>> {
        match self {
            Self::Text(text) => text.value.value(evaluate).map_err(|error| text.place.holding(error)),
            _ => self.fill(evaluate).map(|json| (&json).into()),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(name, _)| name.value.source() == key).map(|(_, value)| value)
    }

    /// That of the last key on `path` which is written here.
    pub fn place_of(&self, path: &[Part]) -> Option<&Place> {
        match (self, path) {
            (Self::List(items), [Part::Index(index), rest @ ..]) => items.get(*index)?.place_of(rest),
            (Self::Map(entries), [Part::Key(name), rest @ ..]) => {
                let (key, value) = entries.iter().find(|(key, _)| key.value.source() == name)?;
                value.place_of(rest).or(Some(&key.place))
            }
            _ => None,
        }
    }

    /// Every template in it, keys too.
    pub fn texts(&self) -> Vec<&Text> {
        match self {
            Self::Scalar(_) => Vec::new(),
            Self::Text(text) => vec![text],
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
            Self::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key].into_iter().chain(value.texts())).collect()
            }
        }
    }
}
