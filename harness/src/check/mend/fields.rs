//! Which built-in rules a change may bear on, by the names of the fields that it changes.

use std::collections::HashSet;

use super::step::Step;
use crate::expr::like::Part;
use crate::object::listed;
use crate::spec::Rule;

/// Nearly every rule reads something under these.
const ON_THE_WAY: &str = "spec jobTemplate template metadata containers initContainers";
/// By these objects find each other, so a rule depends on them without naming them.
const RELATING: &str = "name namespace labels selector scaleTargetRef";

/// The first field of each path that says something. None stands for any.
pub struct Fields<'a>(Option<HashSet<&'a str>>);

impl<'a> Fields<'a> {
    pub fn of(steps: impl Iterator<Item = &'a Step>) -> Self {
        let first = |path: &'a [Part]| {
            let mut keys =
                path.iter().filter_map(|it| if let Part::Key(key) = it { Some(&**key) } else { None });
            keys.find(|it| !listed(ON_THE_WAY, it)).filter(|it| !listed(RELATING, it))
        };
        Self(steps.flat_map(|it| [it.path.as_slice()].into_iter().chain(it.from())).map(first).collect())
    }

    pub fn may_bear_on(&self, rule: &Rule) -> bool {
        let Some(fields) = self.0.as_ref().filter(|_| rule.place.folder().is_built_in()) else { return true };
        let defined = rule.defined.iter().map(|(_, it)| it.value.text());
        let mut texts = rule.expressions().into_iter().map(|(_, text, ..)| text).chain(defined);
        texts.any(|text| fields.iter().any(|it| text.contains(it)))
    }
}
