//! Which findings are mended: those that were reported, and new ones that would be.

use std::collections::HashMap;

use itertools::Itertools;

use super::scene::Key;
use crate::check::Found;
use crate::model::Severity;

type Messages = HashMap<Key, Vec<String>>;

pub struct Choice {
    reported: Messages,
    /// The silenced, the known and the hidden.
    withheld: Messages,
    notes: bool,
}

impl Choice {
    /// `all` is what the rules find before any edit.
    pub fn new(reported: &[Found], all: &[Found], notes: bool) -> Self {
        let everywhere =
            reported.iter().flat_map(|it| Key::all_of(it).map(|key| (key, it.finding.message.clone())));
        let mut left = everywhere.into_group_map();
        let (same, others): (Vec<&Found>, Vec<&Found>) = all.iter().partition(|it| take(&mut left, it));
        // In another environment the object may have another name, and so the finding other words.
        let (alike, withheld): (Vec<&Found>, Vec<&Found>) = others
            .into_iter()
            .partition(|it| would_show(it, notes) && left.get_mut(&Key::of(it)).and_then(Vec::pop).is_some());
        let messages = |all: Vec<&Found>| {
            all.iter().map(|it| (Key::of(it), it.finding.message.clone())).into_group_map()
        };
        Self { reported: messages([same, alike].concat()), withheld: messages(withheld), notes }
    }

    pub fn among<'a>(&self, found: &'a [Found]) -> Vec<&'a Found> {
        let mut left = self.withheld.clone();
        let rest = found.iter().filter(|it| !take(&mut left, it)).collect_vec();
        let is_chosen = |it: &&Found| {
            let key = Key::of(it);
            // An edit may have reworded one that is withheld.
            let is_new = left.get(&key).is_none_or(Vec::is_empty);
            (is_new && would_show(it, self.notes))
                || self.reported.get(&key).is_some_and(|all| all.contains(&it.finding.message))
        };
        rest.into_iter().filter(is_chosen).collect()
    }
}

fn would_show(Found { finding, .. }: &Found, notes: bool) -> bool {
    finding.reason.is_none() && (notes || finding.severity > Severity::Note)
}

/// Whether its message was among them. It is then there once less.
fn take(messages: &mut Messages, found: &Found) -> bool {
    let Some(all) = messages.get_mut(&Key::of(found)) else { return false };
    all.iter().position(|it| *it == found.finding.message).map(|at| all.swap_remove(at)).is_some()
}
