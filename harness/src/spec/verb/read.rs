//! Turns a written step into a checked one: one verb, and only the options that go with it.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::expect::Expect;
use super::{Action, VERBS, WrittenStep};
use crate::spec::problems::Problems;
use crate::spec::read::{Read, Reader, Written};
use crate::spec::scalars::REFUSED;
use crate::spec::yaml::{Kind, Node};
use crate::spec::{Place, Step};

const WITH_ANY_VERB: [&str; 3] = ["say", "ask", "as"];

type Keys = IndexMap<&'static str, Written>;

impl Read for Arc<Step> {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let made = reader.made.get(&std::ptr::from_ref(node));
        if let Some(step) = made.and_then(|it| it.downcast_ref::<Self>()) {
            return Some(Self::clone(step));
        }
        let written = match node.kind {
            Kind::List(_) => {
                reader.refuse(node, "a step", Some("to use a list of steps here, write `- steps: *name`"))
            }
            _ => WrittenStep::read(node, reader),
        };
        let step = Self::new(step(written, node, &mut reader.problems));
        reader.made.insert(node, Box::new(Self::clone(&step)));
        Some(step)
    }
}

/// A step that is refused becomes a claim that still binds its name, so that one mistake is one report.
fn step(written: Option<WrittenStep>, node: &Node, problems: &mut Problems) -> Step {
    let verb = written.as_ref().and_then(|written| verb(&written.keys, node, problems));
    let mut written = written.unwrap_or_default();
    let value = verb.map(|verb| written.keys[verb].value.clone());
    let value = value.as_deref().unwrap_or(node);
    Step {
        place: value.place.clone(),
        text: if verb == Some("steps") { String::new() } else { one_line(value) },
        say: written.say.take(),
        ask: written.ask.take(),
        name: written.name.take().map(|name| name.text()),
        within: written.within.take().map(|span| span.0),
        action: verb
            .and_then(|verb| Action::read(verb, written, problems))
            .unwrap_or_else(|| Action::Expect(Box::new(Expect(value.place.holding(Arc::clone(&REFUSED)))))),
    }
}

fn verb(keys: &Keys, node: &Node, problems: &mut Problems) -> Option<&'static str> {
    let find = |key: &str| VERBS.iter().find(|(verb, _)| *verb == key);
    let Some((verb, options)) = keys.keys().find_map(|key| find(key)) else {
        // Otherwise an unknown key has been reported, which was probably meant as the verb.
        if keys.len() == node.entries().len() {
            let help = format!("the verbs are {}", VERBS.iter().map(|(verb, _)| verb).join(", "));
            problems.advise(&node.place, "this step has no verb", help);
        }
        return None;
    };
    for (key, Written { key: place, .. }) in keys {
        if key == verb || options.contains(key) || WITH_ANY_VERB.contains(key) {
            continue;
        } else if find(key).is_some() {
            let message = format!("a step has one verb, and this one has `{verb}` already");
            problems.advise(place, message, "start another step with `- `");
        } else {
            let mut verbs = VERBS.iter().filter(|(_, own)| own.contains(key)).map(|(verb, _)| verb);
            let help = format!("it goes with {}", verbs.join(", "));
            problems.advise(place, format!("`{verb}` takes no `{key}`"), help);
        }
    }
    Some(verb)
}

impl WrittenStep {
    pub(super) fn refuse_empty(&self, verb: &str, problems: &mut Problems) {
        let Some(Written { key, value }) = self.keys.get(verb) else { return };
        let is_empty = value.is_null()
            || matches!(&value.kind, Kind::List(items) if items.is_empty())
            || matches!(&value.kind, Kind::Map(entries) if entries.is_empty());
        if is_empty {
            problems.add(key, format!("`{verb}` is empty"));
        }
    }
}

pub fn needs(keys: &Keys, key: &str, other: &str, problems: &mut Problems) {
    if let Some(written) = keys.get(key).filter(|_| !keys.contains_key(other)) {
        problems.add(&written.key, format!("`{key}` needs `{other}`"));
    }
}

pub fn apart(keys: &Keys, [one, other]: [&str; 2], problems: &mut Problems) {
    if let Some(written) = keys.get(other).filter(|_| keys.contains_key(one)) {
        problems.add(&written.key, format!("`{one}` and `{other}` exclude each other"));
    }
}

pub fn one_of(keys: &Keys, [one, other]: [&str; 2], place: &Place, problems: &mut Problems) {
    apart(keys, [one, other], problems);
    if keys.is_empty() {
        problems.add(place, format!("this step needs `{one}` or `{other}`"));
    }
}

/// A value as it might be written on one line, without the outermost brackets.
fn one_line(node: &Node) -> String {
    let inner = |node: &Node| match node.kind {
        Kind::Map(_) => format!("{{{}}}", one_line(node)),
        _ => one_line(node),
    };
    match &node.kind {
        Kind::Scalar { text, .. } => text.trim().lines().map(str::trim).join(" "),
        Kind::Map(entries) => {
            let mut entries =
                entries.iter().map(|(key, value)| format!("{}: {}", one_line(key), inner(value)));
            entries.join(", ")
        }
        Kind::List(items) => format!("[{}]", items.iter().map(|item| inner(item)).join(", ")),
        Kind::Broken => String::new(),
    }
}
