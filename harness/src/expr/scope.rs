//! Evaluation: variables, `define`d names, and the doubts that come with a value.

use std::collections::HashMap;
use std::sync::Arc;

use cel::ExecutionError;
use indexmap::IndexSet;
use serde_json::{Value as Json, json};
use tokio_util::sync::CancellationToken;

use super::doubt::{self, Doubt, Sighting};
use super::error::{classify, is_mistake};
use super::outcome::CelResult;
use super::{Carried, Definitions, EvalError, Expression, Value, tree};

/// What the watch behind a value had held when the value was taken. It says what `all()` over nothing is worth.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Past {
    /// It had held an object, or there is no watch behind the value.
    #[default]
    Held,
    /// With the name of the watch.
    NothingYet(String),
    /// Nothing, and its author has said that it may stay so.
    NothingOnPurpose,
}

/// A value, and what is known against it.
#[derive(Clone, Debug)]
struct Binding {
    value: Value,
    past: Past,
    /// They pass to whatever depends on the value.
    doubts: Vec<Doubt>,
    /// It is the result of a command whose failure nobody looks at.
    failed: bool,
    carried: Vec<Carried>,
}

/// The key of a saved value that has doubts.
const DOUBTED: &str = "@doubted";

/// The outcome of an evaluation.
#[derive(Debug)]
pub struct Examined {
    pub result: Result<Value, EvalError>,
    /// What is wrong with the expression in any state.
    pub mistakes: Vec<Doubt>,
    /// The accidents of this state without which the result would be another.
    pub accidents: Vec<Doubt>,
    past: Past,
}

impl Examined {
    pub fn holds(&self) -> Result<bool, EvalError> {
        let value = self.result.as_ref().map_err(Clone::clone)?;
        value.truth().ok_or_else(|| {
            let found = value.0.get_type().name();
            EvalError::Invalid(format!("a condition must be true or false, and this is of type {found}"))
        })
    }
}

/// The names that an expression can read.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub(super) definitions: Arc<Definitions>,
    values: HashMap<String, Binding>,
    /// Macro variables of an expression that is being explained; definitions do not see them.
    locals: HashMap<String, Binding>,
    stop: CancellationToken,
}

/// The names that one evaluation reaches. A definition that fails matters only if evaluation gets to it.
type Reached<'a> = HashMap<&'a str, CelResult<Binding>>;

impl Scope {
    pub fn new(definitions: Arc<Definitions>) -> Self {
        Self { definitions, ..Self::default() }
    }

    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    pub fn bind(&mut self, name: &str, value: Value) {
        self.bind_watch(name, value, Past::Held);
    }

    pub fn bind_watch(&mut self, name: &str, value: Value, past: Past) {
        self.values.insert(name.to_owned(), Binding { past, ..value.into() });
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.values.get(name).map(|binding| &binding.value)
    }

    pub fn forget(&mut self, name: &str) {
        self.values.remove(name);
    }

    /// A command's result, whose `stdout` is not to be relied on.
    pub fn bind_failed(&mut self, name: &str, value: Value) {
        self.bind_result(name, value, true, Vec::new());
    }

    /// A step's result, with the doubts of its parts.
    pub fn bind_result(&mut self, name: &str, value: Value, failed: bool, carried: Vec<Carried>) {
        self.values.insert(name.to_owned(), Binding { failed, carried, ..value.into() });
    }

    /// All that is known against a value, for another scope.
    pub fn carried(&self, name: &str) -> Vec<Carried> {
        let Some(Binding { doubts, failed, carried, .. }) = self.values.get(name) else { return Vec::new() };
        let own = doubts.iter().map(Carried::of).chain(failed.then(Carried::of_failed_output));
        own.chain(carried.iter().cloned()).collect()
    }

    /// A value with its doubts, for another process. `None` if JSON cannot hold it.
    pub fn saved(&self, name: &str) -> Option<Json> {
        let (value, carried) = (self.value(name)?.saved()?, self.carried(name));
        Some(if carried.is_empty() { value } else { json!({DOUBTED: [value, carried]}) })
    }

    pub fn restore(&mut self, name: &str, saved: &Json) {
        let (value, carried): (Json, Vec<Carried>) =
            serde_json::from_value(saved[DOUBTED].clone()).unwrap_or_else(|_| (saved.clone(), Vec::new()));
        self.bind_result(name, Value::restored(&value), false, carried);
    }

    /// Keeps a value with its accidents, which are doubts of whatever comes to depend on it.
    pub fn keep(&mut self, name: &str, Examined { result, accidents, past, .. }: Examined) {
        self.values.extend(
            result.map(|value| (name.to_owned(), Binding { past, doubts: accidents, ..value.into() })),
        );
    }

    /// A copy whose evaluations give up once `stop` is cancelled.
    pub fn until(&self, stop: CancellationToken) -> Self {
        Self { stop, ..self.clone() }
    }

    pub(super) fn with_local(&self, name: &str, value: Value) -> Self {
        let mut scope = self.clone();
        scope.locals.insert(name.to_owned(), value.into());
        scope
    }

    pub(super) fn without_locals(&self) -> Self {
        Self { locals: HashMap::new(), ..self.clone() }
    }

    pub(super) fn is_local(&self, name: &str) -> bool {
        self.locals.contains_key(name)
    }

    pub fn evaluate(&self, expression: &Expression) -> Result<Value, EvalError> {
        self.examine(expression).result
    }

    pub fn examine(&self, expression: &Expression) -> Examined {
        let (mut reached, mut mistakes) = (Reached::new(), Vec::new());
        for name in self.definitions.reach(expression) {
            let bound = match self.definitions.0.get(name) {
                Some(definition) => self.resolve(definition, &reached, &mut mistakes),
                None => {
                    self.values.get(name).cloned().ok_or_else(|| ExecutionError::undeclared_reference(name))
                }
            };
            reached.insert(name, bound);
        }
        reached.extend(self.locals.iter().map(|(name, local)| (name.as_str(), Ok(local.clone()))));
        let (result, past, accidents) = match self.resolve(expression, &reached, &mut mistakes) {
            Ok(Binding { value, past, doubts, .. }) => (Ok(value), past, doubts),
            Err(error) => (Err(classify(&error)), Past::Held, Vec::new()),
        };
        // A loop may have passed over the error with which it was told to stop.
        let stopped =
            self.stop.is_cancelled().then(|| EvalError::Invalid("the evaluation was stopped".into()));
        Examined { result: stopped.map_or(result, Err), mistakes, accidents, past }
    }

    fn resolve(
        &self,
        expression: &Expression,
        reached: &Reached,
        mistakes: &mut Vec<Doubt>,
    ) -> CelResult<Binding> {
        let bound = |name: &str| reached.get(name)?.as_ref().ok();
        let past = |name: Option<&str>| name.and_then(bound).map(|it| it.past.clone()).unwrap_or_default();
        let cause = |error: ExecutionError| match &error {
            ExecutionError::UndeclaredReference(name)
                if let Some(Err(cause)) = reached.get(name.as_str()) =>
            {
                cause.clone()
            }
            _ => error,
        };
        let names: IndexSet<&str> = expression.references().iter().map(|it| it.name.as_str()).collect();
        let run = |unknown: &[Unknown]| {
            let known = names
                .iter()
                .filter(|name| !unknown.iter().any(|it| matches!(it, Unknown::Name(own, _) if own == *name)));
            let values = known.filter_map(|name| Some((*name, &bound(name)?.value)));
            let nodes = unknown
                .iter()
                .filter_map(|it| if let Unknown::Node(doubt) = it { Some(doubt.node) } else { None });
            doubt::run(expression, values, nodes.collect(), &self.stop)
        };

        let (outcome, sightings) = run(&[]);
        let mut unknown = Vec::new();
        for (node, sighting) in sightings {
            match sighting {
                Sighting::Mistake(why) => mistakes.push(why.at(expression, node)),
                Sighting::Stale(why) => unknown.push(Unknown::Node(why.at(expression, node))),
                Sighting::Nothing { list, is_all } => {
                    unknown.push(Unknown::Node(match past(list.as_deref()) {
                        Past::NothingOnPurpose => continue,
                        Past::NothingYet(watch) if is_all => doubt::never_held(expression, node, &watch),
                        Past::NothingYet(_) | Past::Held => doubt::nothing(is_all).at(expression, node),
                    }))
                }
                Sighting::Error(error) => {
                    let error = cause(error);
                    if outcome.is_ok() && is_mistake(&error) {
                        mistakes.push(doubt::absorbed(&classify(&error)).at(expression, node));
                    }
                }
            }
        }
        let value = outcome.map_err(cause)?;
        for (name, binding) in names.iter().filter_map(|name| Some((*name, bound(name)?))) {
            let unread = (binding.failed && expression.reads(name, "stdout"))
                .then(|| doubt::failed_output(expression, name));
            let carried = binding.carried.iter().filter_map(|it| it.in_reader(expression, name));
            let doubts: Vec<Doubt> = binding.doubts.iter().cloned().chain(unread).chain(carried).collect();
            unknown.extend((!doubts.is_empty()).then_some(Unknown::Name(name, doubts)));
        }
        let doubts = deciding(unknown, |unknown| run(unknown).0.err());
        Ok(Binding { past: past(tree::root(&expression.tree)), doubts, ..value.into() })
    }
}

/// A part of an expression whose value may be an accident.
enum Unknown<'a> {
    Node(Doubt),
    Name(&'a str, Vec<Doubt>),
}

/// The doubts of those parts that decide the result.
///
/// `fail` evaluates with each part as an error. CEL's logic passes over an error that cannot change the outcome, as in
/// `l.all(...) || size(l) == 0`, so an error that comes through names a part that does.
fn deciding(mut parts: Vec<Unknown>, fail: impl Fn(&[Unknown]) -> Option<ExecutionError>) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    while let Some(error) = (!parts.is_empty()).then(|| fail(&parts)).flatten() {
        let raised = |part: &Unknown| match part {
            Unknown::Node(doubt) => error == doubt::unknown(doubt.node),
            Unknown::Name(name, _) => error == ExecutionError::undeclared_reference(name),
        };
        // Another error was passed over before, thanks to one of the parts.
        match parts.remove(parts.iter().position(raised).unwrap_or(0)) {
            Unknown::Node(doubt) => doubts.push(doubt),
            Unknown::Name(_, own) => doubts.extend(own),
        }
    }
    doubts
}

impl From<Value> for Binding {
    fn from(value: Value) -> Self {
        Self { value, past: Past::Held, doubts: Vec::new(), failed: false, carried: Vec::new() }
    }
}
