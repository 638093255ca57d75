//! Evaluation for rules, which is done very often: without doubts, and of a definition only when it is read.

use std::sync::Arc;

use cel::ExecutionError;
use parking_lot::Mutex;

use super::error::classify;
use super::outcome::CelResult;
use super::{Definitions, EvalError, Expression, Value, doubt};

/// Of definitions that read each other. Each takes room on the stack.
const MOST_NESTED: usize = 32;

/// The names that an expression can read. Its clones share them.
#[derive(Clone, Default)]
pub struct LazyScope(Arc<Mutex<Names>>);

#[derive(Default)]
struct Names {
    values: Vec<(&'static str, Value)>,
    definitions: Arc<Definitions>,
    /// The definitions that have been read since a name last changed, by their index.
    known: Vec<(usize, CelResult<Value>)>,
    /// How many definitions are being evaluated.
    depth: usize,
}

impl LazyScope {
    pub fn define(&self, definitions: &Arc<Definitions>) {
        let names = &mut self.0.lock();
        names.definitions = Arc::clone(definitions);
        names.known.clear();
    }

    pub fn bind(&self, name: &'static str, value: Value) {
        let names = &mut self.0.lock();
        names.values.retain(|(own, _)| *own != name);
        names.values.push((name, value));
        names.known.clear();
    }

    pub fn evaluate(&self, expression: &Expression) -> Result<Value, EvalError> {
        self.run(expression).map_err(|error| classify(&error))
    }

    fn run(&self, expression: &Expression) -> CelResult<Value> {
        let scope = self.clone();
        doubt::run_lazily(expression, move |name| scope.read(name))
    }

    fn read(&self, name: &str) -> CelResult<Value> {
        let mut names = self.0.lock();
        if let Some((_, value)) = names.values.iter().find(|(own, _)| *own == name) {
            return Ok(value.clone());
        }
        let (index, _, definition) =
            names.definitions.0.get_full(name).ok_or_else(|| ExecutionError::undeclared_reference(name))?;
        if let Some((_, known)) = names.known.iter().find(|(own, _)| *own == index) {
            return known.clone();
        }
        let definition = Arc::clone(definition);
        if names.depth == MOST_NESTED {
            let message = format!("definitions nest deeper than the limit of {MOST_NESTED}");
            return Err(ExecutionError::function_error("define", message));
        }
        names.depth += 1;
        drop(names);
        let value = self.run(&definition);
        let names = &mut self.0.lock();
        names.depth -= 1;
        names.known.push((index, value.clone()));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_chain_of_definitions_is_an_error_and_no_overflow() {
        let compiled = |text: String| Expression::compile(&text).unwrap();
        let chain = (1..200).map(|n| (format!("d{n}"), Arc::new(compiled(format!("d{}", n - 1)))));
        let scope = LazyScope::default();
        scope.define(&Arc::new(Definitions(chain.collect())));
        scope.bind("d0", 1.into());
        assert!(scope.evaluate(&compiled("d199".into())).unwrap_err().to_string().contains("limit of 32"));
        assert_eq!(scope.evaluate(&compiled("d32".into())).unwrap().to_json(), 1);
    }
}
