//! Checks one expression against the names that are bound where it stands.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::{Declared, Names, RESULT};
use crate::expr::Mistake;
use crate::model::did_you_mean;
use crate::spec::scalars::REFUSED;
use crate::spec::{Cel, Located, Site, Step};

impl Names<'_> {
    /// An expression in a watch's query.
    pub(super) fn query(&mut self, site: Site) {
        for name in site.expression.references().iter().map(|reference| reference.name.as_str()) {
            match self.bound.get(name) {
                Some((Declared::Given(_) | Declared::Constant | Declared::Prepared(_), _)) => {}
                _ if !self.anywhere.contains(name) => self.unknown(site, name),
                _ => {
                    let help = "a query reads only `vars`, the names of `before-all`, ns, workers, registry and version".to_owned();
                    let message = format!("a watch cannot read `{name}`");
                    self.refuse(site, site.expression.find(name), message, Some(help));
                }
            }
        }
    }

    /// What a definition reads need only be bound where it is used.
    pub(super) fn definition(&mut self, Located { value: name, place }: &Located<String>, body: &Cel) {
        for read in body.value.references().iter().map(|reference| reference.name.as_str()) {
            if !self.bound.contains_key(read) && !self.anywhere.contains(read) {
                self.unknown(Site::of(body), read);
            }
        }
        let definitions = &self.case.definitions;
        let in_force = definitions.0.get(name).is_some_and(|used| Arc::ptr_eq(used, &body.value));
        if in_force && definitions.reach(&body.value).contains(name.as_str()) {
            self.problems.add(place, format!("`{name}` is defined in a cycle that leads back to it"));
        }
    }

    /// A condition that is judged on changes, of which there must be some, and with `single` in one order.
    pub(super) fn watching(&mut self, condition: &Cel, key: &str, single: bool) {
        self.read(Site::of(condition));
        let (mut watches, mut refused) = (Vec::new(), Arc::ptr_eq(&condition.value, &REFUSED));
        for name in self.case.definitions.reach(&condition.value) {
            match self.bound.get(name) {
                Some((Declared::Watch { .. }, _)) => watches.push(name),
                Some((Declared::Definition(cel), _)) => refused |= Arc::ptr_eq(&cel.value, &REFUSED),
                found => refused |= found.is_none(),
            }
        }
        if watches.is_empty() && !refused {
            let help = "read a name from `watch`; to check once use `expect`, and to repeat kubectl `until` or `while`";
            let message = "this condition reads no watch, so it can never change";
            self.problems.advise(&condition.place, message, help);
        } else if single && watches.len() > 1 {
            let message = format!("`{key}` takes one watch, and this reads `{}`", watches.join("` and `"));
            let help = "changes to different watches have no common order: keep one side with `let`, or split the claim";
            self.problems.advise(&condition.place, message, help);
        }
    }

    /// Checks an expression that is evaluated at this point, with the definitions that it uses.
    pub(super) fn read(&mut self, site: Site) {
        self.selections(site);
        for name in self.case.definitions.reach(site.expression) {
            let direct = site.expression.references().iter().any(|reference| reference.name == name);
            match self.bound.get(name).map(|(kind, _)| kind.clone()) {
                Some(Declared::Definition(cel)) => self.selections(Site::of(&cel)),
                Some(_) => {}
                None if self.anywhere.contains(name) => self.unbound(site, name, direct),
                None if direct => self.unknown(site, name),
                // Reported at the definition.
                None => {}
            }
        }
    }

    fn selections(&mut self, site: Site) {
        for reference in site.expression.references() {
            let (name, Some(field)) = (&reference.name, reference.field.as_deref()) else { continue };
            let help = match self.bound.get(name.as_str()) {
                Some((Declared::Given(own) | Declared::Result(own) | Declared::Prepared(own), _))
                    if let Some(fields) = own.filter(|fields| !fields.contains(&field)) =>
                {
                    did_you_mean(field, fields).unwrap_or_else(|| format!("it has {}", fields.join(", ")))
                }
                Some((Declared::Watch { list: true }, _)) => {
                    format!("this watch is a list: write `size({name})`, `{name}[0]` or `{name}.all(o, ...)`")
                }
                _ => continue,
            };
            let message = format!("`{name}` has no field `{field}`");
            self.refuse(site, site.expression.find_field(field), message, Some(help));
        }
    }

    fn unknown(&mut self, site: Site, name: &str) {
        let known = self.anywhere.iter().copied().sorted();
        let help = did_you_mean(name, self.bound.keys().copied().chain(known)).or_else(|| {
            (site.scalar.trim() == name).then(|| format!("for the text itself, write \"'{name}'\""))
        });
        self.refuse(site, site.expression.find(name), format!("unknown variable `{name}`"), help);
    }

    fn unbound(&mut self, site: Site, name: &str, direct: bool) {
        let later = self.case.all_steps().into_iter().flat_map(Step::names).find(|bound| bound.value == name);
        let is_local = self.case.all_steps().into_iter().flat_map(Step::locals).any(|it| it.value == name);
        let help = match later {
            _ if name == RESULT => {
                "it exists in the `until` and `while` of a command; elsewhere name the step with `as`".into()
            }
            _ if is_local && self.problems.callers.is_empty() => {
                format!("it is a procedure's own: give the call `as: NAME`, and read `NAME.{name}`")
            }
            Some(Located { place, .. }) => format!("it is bound later, {}", place.seen_from(site.place)),
            None => format!("the case `{}` never binds it", self.case.name),
        };
        let definitions = &self.case.definitions;
        let reads_it =
            |used: &&str| definitions.0.get(*used).is_some_and(|body| definitions.reach(body).contains(name));
        let through =
            site.expression.references().iter().map(|reference| reference.name.as_str()).find(reads_it);
        let (written, message) = match through.filter(|_| !direct) {
            Some(used) => (used, format!("`{used}` reads `{name}` before it is bound")),
            None => (name, format!("`{name}` is used before it is bound")),
        };
        self.refuse(site, site.expression.find(written), message, Some(help));
    }

    fn refuse(&mut self, site: Site, range: Range<usize>, message: String, help: Option<String>) {
        let range = site.offset + range.start..site.offset + range.end;
        self.problems.inside(site.place, site.scalar, Mistake { range, message, help });
    }
}
