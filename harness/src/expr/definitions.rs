//! The names that `define` gives to expressions.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Expression;

/// Names for expressions, evaluated afresh at each use.
#[derive(Clone, Debug, Default)]
pub struct Definitions(pub IndexMap<String, Arc<Expression>>);

type Names<'a> = IndexSet<&'a str>;

impl Definitions {
    /// Every name that `expression` reads, itself or through definitions; each after those that it reads.
    pub fn reach<'a>(&'a self, expression: &'a Expression) -> IndexSet<&'a str> {
        let mut found = IndexSet::new();
        self.collect(expression, &mut IndexSet::new(), &mut found);
        found
    }

    /// Those that `expression` reaches, in the same order.
    pub fn used_by<'a>(&'a self, expression: &'a Expression) -> IndexMap<&'a str, &'a Expression> {
        self.reach(expression).into_iter().filter_map(|name| Some((name, &**self.0.get(name)?))).collect()
    }

    fn collect<'a>(&'a self, from: &'a Expression, seen: &mut Names<'a>, found: &mut Names<'a>) {
        for reference in from.references() {
            if seen.insert(&reference.name) {
                if let Some(definition) = self.0.get(&reference.name) {
                    self.collect(definition, seen, found);
                }
                found.insert(&reference.name);
            }
        }
    }
}
