//! The way of a case's cluster through its `upgrade` steps.

use super::problems::Problems;
use super::verb::upgrade::Upgrade;
use super::{Action, Case, Place, Step};
use crate::model::{Hop, Minors, Problem, VersionRequest};

/// The first minor that kubelore runs, and one that is far off.
const MINORS: std::ops::Range<u32> = 20..100;

fn upgrades(steps: Vec<&Step>) -> impl Iterator<Item = (&Upgrade, &Place)> {
    steps.into_iter().filter_map(|step| {
        let Action::Upgrade(upgrade) = &step.action else { return None };
        Some((upgrade.as_ref(), &step.place))
    })
}

impl Case {
    pub fn upgrades(&self) -> bool {
        upgrades(self.all_steps()).next().is_some()
    }

    /// Its upgrades on a cluster that starts with this minor version, unless Kubernetes forbids one.
    pub fn hops(&self, minor: u32) -> Result<Vec<Hop>, Problem> {
        let help =
            "give the case the `versions` that it can start from, or write one `upgrade` for each minor";
        self.route(minor).map_err(|(place, message)| place.problem(message).help(help.to_owned()))
    }

    fn route(&self, minor: u32) -> Result<Vec<Hop>, (&Place, String)> {
        let mut minors = Minors::both(minor);
        upgrades(self.all_steps())
            .map(|(it, place)| minors.hop(it.to, it.only).map_err(|why| (place, why)))
            .collect()
    }
}

/// Refuses upgrades that cannot be counted, or that are forbidden on every version that the case applies to.
pub fn check(case: &Case, problems: &mut Problems) {
    for step in case.all_steps() {
        if matches!(&step.action, Action::Group(group) if group.repeat.is_some() || step.action.claim().is_some())
        {
            upgrades(step.flatten())
                .for_each(|(_, place)| problems.add(place, "an upgrade cannot be in a group that repeats"));
        }
    }
    let starts =
        MINORS.filter(|&minor| case.versions.may_contain(VersionRequest { major: 1, minor, patch: None }));
    let refusals: Option<Vec<_>> = starts.map(|minor| case.route(minor).err()).collect();
    // The start that gets furthest is the one that was meant.
    if let Some((place, why)) =
        refusals.into_iter().flatten().rev().max_by_key(|(place, _)| place.range.start)
    {
        problems.add(place, why);
    }
}
