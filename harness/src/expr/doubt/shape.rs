//! What is known of a value before there is one.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::compare::{self, Family};
use super::text::{Text, choices};
use super::{Why, kinds};
use crate::model::DoubtKind;

#[derive(Clone, Debug, Default)]
pub enum Shape {
    #[default]
    Unknown,
    /// An item of `[]`, or what `optional.none()` holds.
    Nothing,
    /// Of a family that has nothing more to it.
    Plain(Family),
    Text(Text),
    /// Kubernetes' `IntOrString`.
    NumberOrText,
    List(Arc<Shape>),
    Optional(Arc<Shape>),
    Map(Arc<Map>),
}

#[derive(Clone, Debug, Default)]
pub struct Map {
    /// What a message calls it: `DeploymentSpec`.
    pub name: String,
    pub fields: IndexMap<String, Shape>,
    /// The shape under any other key. Without one, there is no other key.
    pub others: Option<Shape>,
    pub role: Role,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Part,
    /// The scenario wrote it out.
    Written,
    /// A whole object, with its kind if that is one of Kubernetes' own.
    Object(Option<String>),
    /// Of a step.
    Result,
}

impl Shape {
    pub const BOOL: Self = Self::Plain(Family::Bool);
    pub const NUMBER: Self = Self::Plain(Family::Number);
    pub const TEXT: Self = Self::Text(Text::Any);
    pub const TIMESTAMP: Self = Self::Plain(Family::Timestamp);

    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub(super) fn optional(inner: Self) -> Self {
        Self::Optional(Arc::new(inner))
    }

    pub(super) fn written(text: &str) -> Self {
        Self::Text(Text::Written([text.to_owned()].into()))
    }

    pub(super) fn written_map(fields: impl Iterator<Item = (String, Self)>) -> Self {
        Map { fields: fields.collect(), others: Some(Self::Unknown), role: Role::Written, ..Map::default() }
            .into()
    }

    /// An object of the type that `kubectl get` calls `word`, as far as it is known without a cluster.
    pub fn object(word: &str) -> Self {
        let role = Role::Object(kinds::named(word).map(str::to_owned));
        Map { others: Some(Self::Unknown), role, ..Map::default() }.into()
    }

    /// A step's result.
    pub fn result<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let fields = fields.into_iter().map(|(name, shape)| (name.to_owned(), shape)).collect();
        Map { name: "this result".into(), fields, others: None, role: Role::Result }.into()
    }

    pub fn of(constant: &Json) -> Self {
        match constant {
            // `--set` may put text in its place.
            Json::Null => Self::Unknown,
            Json::Bool(_) => Self::BOOL,
            Json::Number(_) => Self::NUMBER,
            Json::String(text) => Self::written(text),
            Json::Array(items) => Self::list(items.iter().map(Self::of).fold(Self::Nothing, Self::or)),
            Json::Object(map) => {
                Self::written_map(map.iter().map(|(key, item)| (key.clone(), Self::of(item))))
            }
        }
    }

    pub(super) fn family(&self) -> Option<Family> {
        match self {
            Self::Unknown | Self::Nothing | Self::NumberOrText => None,
            Self::Plain(family) => Some(*family),
            Self::Text(_) => Some(Family::Text),
            Self::List(_) => Some(Family::List),
            Self::Optional(_) => Some(Family::Optional),
            Self::Map(_) => Some(Family::Map),
        }
    }

    /// An item of a list, a key of a map, or what an optional holds.
    pub fn item(&self) -> Self {
        match self {
            Self::List(item) | Self::Optional(item) => item.as_ref().clone(),
            Self::Map(map) if map.role != Role::Written => Self::TEXT,
            _ => Self::Unknown,
        }
    }

    /// What is true of a value that is one or the other.
    pub(super) fn or(self, other: Self) -> Self {
        // A list of very many is data, and no set of names that somebody typed.
        const MOST_TEXTS: usize = 100;
        match (self, other) {
            (Self::Nothing, shape) | (shape, Self::Nothing) => shape,
            (Self::Plain(Family::Null), shape) | (shape, Self::Plain(Family::Null)) => shape,
            (Self::Plain(one), Self::Plain(other)) if one == other => Self::Plain(one),
            (Self::Text(one), Self::Text(other)) => Self::Text(match (one, other) {
                (one, other) if one == other => one,
                (Text::Written(one), Text::Written(other)) if one.len() < MOST_TEXTS => {
                    Text::Written([one, other].concat().into())
                }
                (Text::Listed { values, closed }, Text::Written(more))
                | (Text::Written(more), Text::Listed { values, closed }) => {
                    Text::Listed { values: [values, more].concat().into(), closed }
                }
                (Text::Quantity, Text::Written(_)) | (Text::Written(_), Text::Quantity) => Text::Quantity,
                _ => Text::Any,
            }),
            (Self::NumberOrText, _) | (_, Self::NumberOrText) => Self::NumberOrText,
            (Self::Plain(Family::Number), Self::Text(_)) | (Self::Text(_), Self::Plain(Family::Number)) => {
                Self::NumberOrText
            }
            (one @ Self::List(_), other @ Self::List(_)) => Self::list(one.item().or(other.item())),
            (one @ Self::Optional(_), other @ Self::Optional(_)) => {
                Self::optional(one.item().or(other.item()))
            }
            (Self::Map(one), Self::Map(other)) => {
                let is_blank = |map: &Map| map.role == Role::Written && map.fields.is_empty();
                match (is_blank(&one), is_blank(&other) || Arc::ptr_eq(&one, &other)) {
                    (_, true) => Self::Map(one),
                    (true, _) => Self::Map(other),
                    _ => Self::Unknown,
                }
            }
            _ => Self::Unknown,
        }
    }

    /// Why a value of this shape never equals one of the other.
    pub(super) fn unequal(&self, other: &Self) -> Option<Why> {
        let either_way = [(self, other), (other, self)].into_iter().find_map(|pair| match pair {
            (Self::Text(text), Self::Text(Text::Written(words))) => {
                words.iter().find_map(|word| text.against(word))
            }
            (Self::NumberOrText, other) => {
                let family = other.family()?;
                compare::never_equal(Family::Number, family).and(compare::never_equal(Family::Text, family))
            }
            (Self::Map(map), Self::Map(written))
                if written.role == Role::Written && map.role != Role::Written =>
            {
                written
                    .fields
                    .iter()
                    .find_map(|(key, shape)| map.field(key).map_or_else(Some, |own| own.unequal(shape)))
            }
            _ => None,
        });
        either_way.or_else(|| match (self, other) {
            (Self::List(one), Self::List(other)) | (Self::Optional(one), Self::Optional(other)) => {
                one.unequal(other)
            }
            _ => compare::never_equal(self.family()?, other.family()?),
        })
    }

    /// Whether a value of it may rightly be a number now, and text later.
    pub(super) fn varies(&self) -> bool {
        match self {
            Self::NumberOrText => true,
            Self::List(item) | Self::Optional(item) => item.varies(),
            Self::Map(map) => {
                map.role != Role::Written && map.fields.values().chain(&map.others).any(Self::varies)
            }
            Self::Unknown | Self::Nothing | Self::Plain(_) | Self::Text(_) => false,
        }
    }
}

impl Map {
    pub fn field(&self, name: &str) -> Result<Shape, Why> {
        self.fields.get(name).or(self.others.as_ref()).cloned().ok_or_else(|| {
            let choices = choices(name, self.fields.keys());
            let help = match self.role {
                Role::Result => choices,
                _ => {
                    format!("{choices}; for a field that only some versions have, write `'{name}' in object`")
                        .replace("?;", "?")
                }
            };
            Why::new(DoubtKind::Schema, format!("{} has no field `{name}`", self.name), help)
        })
    }
}

impl From<Map> for Shape {
    fn from(map: Map) -> Self {
        Self::Map(Arc::new(map))
    }
}
