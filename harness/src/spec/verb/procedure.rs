//! One of `procedures`.

use std::sync::Arc;

use serde_json::Value as Json;

use super::{Located, Step, Steps};
use crate::spec::data::Constant;
use crate::spec::read::{Pairs, Read, Reader, written};
use crate::spec::scalars::Name;
use crate::spec::yaml::{Kind, Node};

written! {
    /// A named group of steps, for `call`. The names that it binds are its own.
    #[schemars(rename = "Procedure")]
    Written("a procedure", requires ["steps"]) {
        /// The names that `with` gives values to: a list, or a map to their defaults, in which null means none.
        "params" params: Params,
        /// What it does.
        "steps" steps: Steps,
    }
}

/// Each with its default, or null.
#[derive(Debug, Default)]
pub struct Params(pub Vec<(Located<String>, Json)>);

#[derive(Debug)]
pub struct Procedure {
    pub params: Params,
    pub steps: Steps,
}

impl Procedure {
    /// Its parameters, and what its steps bind.
    pub fn names(&self) -> impl Iterator<Item = &Located<String>> {
        let bound = self.steps.iter().flat_map(|step| step.written()).flat_map(Step::names);
        self.params.0.iter().map(|(name, _)| name).chain(bound)
    }
}

impl Read for Params {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let pairs: Vec<(Located<Name>, Constant)> = match node.kind {
            Kind::Map(_) => Pairs::read(node, reader)?.0,
            _ => Vec::read(node, reader)?.into_iter().map(|name| (name, Constant(Json::Null))).collect(),
        };
        Some(Self(pairs.into_iter().map(|(name, default)| (name.text(), default.0)).collect()))
    }
}

impl Read for Arc<Procedure> {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let (params, steps) = match node.kind {
            Kind::List(_) => (None, Steps::read(node, reader)),
            _ => Written::read(node, reader).map(|it| (it.params, it.steps)).unwrap_or_default(),
        };
        if steps.as_ref().is_some_and(Vec::is_empty) {
            reader.problems.add(&node.place, "this procedure has no steps");
        }
        Some(Self::new(Procedure { params: params.unwrap_or_default(), steps: steps.unwrap_or_default() }))
    }
}
