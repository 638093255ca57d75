//! Ties each `call` to its procedure.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::problems::Problems;
use super::verb::call::Call;
use super::verb::procedure::Procedure;
use super::{Action, Located, Step, limits, written};
use crate::model::did_you_mean;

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
pub fn link(files: &[&written::Scenario], problems: &mut Problems) -> bool {
    let mut known = IndexMap::new();
    for (name, procedure) in files.iter().flat_map(|it| &it.procedures).flat_map(|pairs| &pairs.0) {
        if let Some((first, _)) = known.insert(name.value.as_str(), (name, procedure)) {
            let help = format!("the other is {}", first.place.seen_from(&name.place));
            problems.advise(&name.place, format!("two procedures are named `{}`", name.value), help);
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
            self.problems.advise(place, format!("unknown procedure `{name}`"), help);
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
