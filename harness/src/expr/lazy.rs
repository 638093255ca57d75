//! Evaluation for rules, which is done very often: without doubts, and of a definition only when it is read.

use std::sync::Arc;

use cel::ExecutionError;
use parking_lot::Mutex;

use super::error::classify;
use super::{Definitions, EvalError, Expression, Value};

/// The names that an expression can read. Its clones share them.
#[derive(Clone, Default)]
pub struct LazyScope(Arc<Mutex<Names>>);

#[derive(Default)]
struct Names {
    values: Vec<(&'static str, Value)>,
    definitions: Arc<Definitions>,
    /// The definitions that have been read since a name last changed, by their index.
    known: Vec<(usize, Result<Value, ExecutionError>)>,
}

impl LazyScope {
    pub fn define(&self, definitions: &Arc<Definitions>) {
        let names: &mut Names = &mut self.0.lock();
        names.definitions = Arc::clone(definitions);
        names.known.clear();
    }

    pub fn bind(&self, name: &'static str, value: Value) {
        let names: &mut Names = &mut self.0.lock();
        names.values.retain(|(own, _)| *own != name);
        names.values.push((name, value));
        names.known.clear();
    }

    pub fn evaluate(&self, expression: &Expression) -> Result<Value, EvalError> {
        expression.lazy_program().run_lazily(self).map_err(|error| classify(&error))
    }

    pub(super) fn read(&self, name: &str) -> Result<Value, ExecutionError> {
        let names = self.0.lock();
        if let Some((_, value)) = names.values.iter().find(|(own, _)| *own == name) {
            return Ok(value.clone());
        }
        let (index, _, definition) =
            names.definitions.0.get_full(name).ok_or_else(|| ExecutionError::undeclared_reference(name))?;
        if let Some((_, known)) = names.known.iter().find(|(own, _)| *own == index) {
            return known.clone();
        }
        let definition: Arc<Expression> = Arc::clone(definition);
        drop(names);
        let value: Result<Value, ExecutionError> = definition.lazy_program().run_lazily(self);
        self.0.lock().known.push((index, value.clone()));
        value
    }
}
