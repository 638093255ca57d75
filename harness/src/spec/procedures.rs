//! `procedures`, and the tying of each `call` to its own.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value as Json;

use super::data::Constant;
use super::problems::Problems;
use super::read::{Pairs, Read, Reader, written};
use super::scalars::Name;
use super::verb::call::Call;
use super::written::Steps;
use super::yaml::{Kind, Node};
use super::{Action, Located, Step, limits, written as file};
use crate::model::did_you_mean;

written! {
    /// A named group of steps, for `call`. The names that it binds are its own.
    #[schemars(rename = "Procedure")]
    Written("a procedure", requires ["steps"], extensible false) {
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
        Some(Self(
            pairs.into_iter().map(|(name, default)| (name.place.holding(name.value.0), default.0)).collect(),
        ))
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

/// How many steps there are with every call written out, and how deep the calls nest.
type Size = (usize, usize);

struct Linker<'a> {
    known: IndexMap<&'a str, (&'a Located<String>, &'a Arc<Procedure>)>,
    /// `None` for one that cannot be called.
    sizes: HashMap<&'a str, Option<Size>>,
    open: Vec<&'a str>,
    problems: &'a mut Problems,
}

/// Ties the calls of the last of `files` to the procedures of them all. Says whether each has found one.
pub fn link(files: &[&file::Scenario], problems: &mut Problems) -> bool {
    let mut known = IndexMap::new();
    for (name, procedure) in files.iter().flat_map(|it| &it.procedures).flat_map(|pairs| &pairs.0) {
        if let Some((first, _)) = known.insert(name.value.as_str(), (name, procedure)) {
            let help = format!("the other is {}", first.place.seen_from(&name.place));
            problems.help(&name.place, format!("two procedures are named `{}`", name.value), Some(help));
        }
    }
    let names: Vec<&str> = known.keys().copied().collect();
    let mut linker = Linker { known, sizes: HashMap::new(), open: Vec::new(), problems };
    let mut sizes: Vec<Option<Size>> = names.into_iter().map(|name| linker.procedure(name)).collect();
    sizes.extend(files.last().into_iter().flat_map(|own| own.phases()).map(|steps| linker.steps(steps)));
    sizes.iter().all(Option::is_some)
}

impl<'a> Linker<'a> {
    fn procedure(&mut self, name: &'a str) -> Option<Size> {
        if let Some(size) = self.sizes.get(name) {
            return *size;
        }
        self.open.push(name);
        let size = self.steps(&self.known[name].1.steps);
        self.open.pop();
        self.sizes.insert(name, size);
        size
    }

    fn steps(&mut self, steps: &'a [Arc<Step>]) -> Option<Size> {
        let mut total = Some((0, 0));
        for step in steps.iter().flat_map(|step| step.written()) {
            let own = if let Action::Call(call) = &step.action { self.call(call) } else { Some((0, 0)) };
            total = total.zip(own).map(|(total, own)| (total.0 + own.0 + 1, total.1.max(own.1)));
            if own.is_some_and(|own| own.0 > 0) && total.take_if(|total| total.0 > limits::STEPS).is_some() {
                let message =
                    format!("with this call there are more steps than the limit of {}", limits::STEPS);
                self.problems.add(&step.place, message);
            }
        }
        total
    }

    fn call(&mut self, call: &'a Call) -> Option<Size> {
        let Located { value: name, place } = &call.name;
        let too_deep = format!("calls nest deeper than the limit of {}", limits::CALL_DEPTH);
        let Some(&(_, procedure)) = self.known.get(name.as_str()) else {
            let help = did_you_mean(name, self.known.keys())
                .unwrap_or_else(|| "write it under `procedures`, or `import` a file that has it".to_owned());
            self.problems.help(place, format!("unknown procedure `{name}`"), Some(help));
            return None;
        };
        if let Some(start) = self.open.iter().position(|open| open == name) {
            let cycle = self.open[start..].iter().chain([&self.open[start]]).join(" -> ");
            self.problems.add(place, format!("the calls form a cycle: {cycle}"));
            return None;
        } else if self.open.len() > limits::CALL_DEPTH {
            self.problems.add(place, too_deep);
            return None;
        }
        let (steps, depth) = self.procedure(name)?;
        if depth >= limits::CALL_DEPTH {
            self.problems.add(place, too_deep);
            return None;
        }
        call.link(procedure, self.problems);
        Some((steps, depth + 1))
    }
}
