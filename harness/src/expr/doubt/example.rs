//! The parts of an example that no object of a shape can be like.

use cel::IdedExpr;
use cel::common::ast::{Expr, LiteralValue};
use itertools::Itertools;
use serde_json::Value as Json;

use super::shape::{Role, Shape};
use super::text::Text;
use super::{Why, tree};
use crate::expr::like::{Part, Path};

/// As much of a value as is written out, with null for the rest.
pub(super) fn written(node: &IdedExpr) -> Json {
    let children = tree::children(node).into_iter();
    match &node.expr {
        Expr::Literal(LiteralValue::String(text)) => text.inner().into(),
        Expr::Literal(LiteralValue::Boolean(truth)) => (*truth.inner()).into(),
        Expr::Literal(LiteralValue::Int(number)) => (*number.inner()).into(),
        Expr::List(_) => children.map(written).collect(),
        Expr::Map(_) => {
            children.tuples().filter_map(|(key, value)| Some((tree::text(key)?, written(value)))).collect()
        }
        _ => Json::Null,
    }
}

impl Shape {
    /// The first such part. Null stands for any value.
    pub fn never_like(&self, example: &Json) -> Option<(Path, Why)> {
        let under = |part: Part, (mut path, why): (Path, Why)| {
            path.0.insert(0, part);
            (path, why)
        };
        match (self, example) {
            (_, Json::Null) | (Self::Text(Text::Quantity), Json::Number(_) | Json::String(_)) => None,
            (Self::Optional(inner), _) => inner.never_like(example),
            (Self::Map(map), Json::Object(_)) if map.role == Role::Written => None,
            (Self::Map(map), Json::Object(fields)) => fields.iter().find_map(|(key, value)| {
                let found =
                    map.field(key).map_or_else(|why| Some((Path::default(), why)), |it| it.never_like(value));
                found.map(|found| under(Part::Key(key.clone()), found))
            }),
            (Self::List(item), Json::Array(all)) => (all.iter().enumerate()).find_map(|(index, value)| {
                item.never_like(value).map(|found| under(Part::Index(index), found))
            }),
            _ => self.unequal(&Self::of(example)).map(|why| (Path::default(), why)),
        }
    }

    /// As much of a value as this tells, with null for the rest.
    pub(super) fn example(&self) -> Json {
        match self {
            Self::Text(Text::Written(words)) => words.first().cloned().into(),
            Self::List(item) => Json::Array(vec![item.example()]),
            Self::Map(map) if map.role == Role::Written => {
                map.fields.iter().map(|(key, shape)| (key.clone(), shape.example())).collect()
            }
            _ => Json::Null,
        }
    }
}
