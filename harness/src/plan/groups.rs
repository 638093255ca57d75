//! Attempts, by the cluster that they need.

use super::{Planned, Selection};
use crate::model::{ClusterSettings, Gates, VersionRequest};

/// The attempts that share a cluster.
#[derive(Debug, Default)]
pub struct Group {
    /// Those that the cases declare, as far as the run's own gates do not give them.
    pub settings: ClusterSettings,
    /// It is one attempt, which upgrades its cluster.
    pub upgrades: bool,
    /// The index of a case in its selection, and the number of the attempt.
    pub attempts: Vec<(usize, u32)>,
}

impl Group {
    /// Its cluster is the one that the run's flags alone ask for.
    pub fn is_default(&self) -> bool {
        self.settings.is_empty() && !self.upgrades
    }
}

impl Selection {
    /// The default cluster's come first, and the others in the order of their first cases.
    pub fn groups(&self, gates: &Gates, repeat: u32) -> Vec<Group> {
        let mut groups = vec![Group::default()];
        for (index, planned) in self.cases.iter().enumerate() {
            let (mut settings, upgrades) = (planned.case.cluster.clone(), planned.case.upgrades());
            settings.feature_gates.retain(|name, on| gates.get(name) != Some(on));
            for attempt in (1..=repeat).map(|attempt| (index, attempt)) {
                match groups.iter_mut().find(|it| !upgrades && !it.upgrades && it.settings == settings) {
                    Some(group) => group.attempts.push(attempt),
                    None => {
                        groups.push(Group { settings: settings.clone(), upgrades, attempts: vec![attempt] })
                    }
                }
            }
        }
        groups.retain(|group| !group.attempts.is_empty());
        groups
    }

    pub fn cases_of<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = &'a Planned> {
        group.attempts.iter().map(|(index, _)| self.cases[*index].as_ref())
    }

    /// The versions that a group's cluster is upgraded to, if it starts with `version`.
    pub fn upgrades_of(&self, group: &Group, version: VersionRequest) -> Option<Vec<VersionRequest>> {
        let planned = self.cases_of(group).next().filter(|_| group.upgrades)?;
        Some(planned.case.hops(version.minor).unwrap_or_default().iter().map(|hop| hop.to).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::selection::tests::selection;

    #[test]
    fn cases_share_a_cluster_if_their_settings_come_to_the_same() {
        let selection = selection([
            "cluster: {zones: [a, b], feature-gates: {A: false}}",
            "cluster: {}",
            "cluster: {feature-gates: {A: false}, zones: [a, b]}",
            "cluster: {feature-gates: {A: true}}",
            "cleanup: [{upgrade: {to: next}}]",
            "cluster: {zones: [b, a], feature-gates: {A: false}}",
        ]);
        let grouped = |gates: Gates, repeat| -> Vec<Vec<usize>> {
            let groups = selection.groups(&gates, repeat);
            groups.iter().map(|group| group.attempts.iter().map(|it| it.0).collect()).collect()
        };
        assert_eq!(grouped(Gates::new(), 1), [&[1][..], &[0, 2], &[3], &[4], &[5]]);
        assert_eq!(
            grouped([("A".into(), true)].into(), 2),
            [&[1, 1, 3, 3][..], &[0, 0, 2, 2], &[4], &[4], &[5, 5]]
        );
    }
}
