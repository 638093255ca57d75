//! The verdict on an attempt, from plain facts. Nothing here asks a cluster.

use crate::model::Outcome;
use crate::run::fault::Fault;

/// What is known beside the result of the steps.
#[derive(Default)]
pub struct Facts {
    /// The case claims that something stays as it is.
    pub claims_constancy: bool,
    /// The steps ended in the middle of an upgrade.
    pub is_upgrading: bool,
    /// Why the cluster is broken for good.
    pub breakdown: Option<String>,
    /// What is wrong with the API server, or with a node that the case did not freeze.
    pub sickness: Option<String>,
    pub failed_pull: Option<String>,
    /// A connection to the API server broke, and the case does not restart it.
    pub lost_server: bool,
}

impl Facts {
    /// That something did not happen means little if a node was dead. That something did happen stays true.
    pub fn is_settled(&self, played: &Result<(), Fault>) -> bool {
        played.is_ok() && !self.claims_constancy
    }

    /// An `always` may break while the API server is down on purpose.
    pub fn minds_health(&self) -> bool {
        self.breakdown.is_none() && !self.is_upgrading
    }

    pub fn minds_pulls(&self, played: &Result<(), Fault>) -> bool {
        let is_judged = played.as_ref().err().is_none_or(|fault| fault.outcome == Outcome::Failed);
        self.minds_health() && self.sickness.is_none() && is_judged
    }

    /// What says nothing of Kubernetes, as on a sick cluster or after a failed pull, becomes an error.
    pub fn verdict(&self, played: Result<(), Fault>) -> Result<(), Fault> {
        if self.is_settled(&played) {
            return Ok(());
        }
        let sickness = self.sickness.as_ref().filter(|_| self.minds_health()).or(self.breakdown.as_ref());
        let obstacle = match sickness {
            Some(why) => Some(format!("the cluster is no longer healthy ({why})")),
            None => self.failed_pull.clone().filter(|_| self.minds_pulls(&played)),
        };
        match (played, obstacle) {
            (Ok(()), Some(obstacle)) => Err(Fault::error(obstacle)),
            (Err(fault), Some(obstacle)) => Err(fault.unjudged(&obstacle)),
            (Err(fault), None) if fault.outcome == Outcome::Failed && self.lost_server => {
                Err(fault.unjudged("the API server was out of reach during the case"))
            }
            (played, None) => played,
        }
    }
}

/// `None` is work that Ctrl-C has cut short.
pub fn unless_interrupted<T>(ended: Option<Result<T, Fault>>) -> Result<T, Fault> {
    ended.unwrap_or_else(|| Err(Fault::interrupted()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Doubt;

    fn verdict(played: &str, facts: &str) -> String {
        let has = |fact: &str| facts.split(' ').any(|it| it == fact);
        let told = |fact: &str| has(fact).then(|| fact.to_owned());
        let facts = Facts {
            claims_constancy: has("constancy"),
            is_upgrading: has("upgrading"),
            breakdown: told("broken"),
            sickness: told("sick"),
            failed_pull: told("unpulled"),
            lost_server: has("lost"),
        };
        let played = match played {
            "pass" => Some(Ok(())),
            "fail" => Some(Err(Fault::failed("was 1"))),
            "error" => Some(Err(Fault::error("no helm"))),
            "doubt" => Some(Err(Fault::of_doubt(Doubt { message: "no pods".into(), ..Doubt::default() }))),
            _ => None,
        };
        let verdict = unless_interrupted(played.map(|played| facts.verdict(played)));
        verdict.map_or_else(|fault| format!("{:?}: {}", fault.outcome, fault.reason), |()| "Passed".into())
    }

    #[test]
    fn only_what_a_sound_cluster_has_shown_passes_or_fails() {
        for (played, facts, wanted) in [
            ("pass", "", "Passed"),
            ("pass", "broken sick unpulled lost", "Passed"),
            ("pass", "constancy lost", "Passed"),
            ("pass", "constancy sick", "Error: the cluster is no longer healthy (sick)"),
            ("pass", "constancy unpulled", "Error: unpulled"),
            ("fail", "", "Failed: was 1"),
            ("fail", "sick unpulled lost", "Error: the cluster is no longer healthy (sick): was 1"),
            ("fail", "broken sick", "Error: the cluster is no longer healthy (broken): was 1"),
            ("fail", "unpulled lost", "Error: unpulled: was 1"),
            ("fail", "lost", "Error: the API server was out of reach during the case: was 1"),
            ("fail", "upgrading sick unpulled", "Failed: was 1"),
            ("fail", "upgrading unpulled", "Failed: was 1"),
            ("fail", "upgrading broken", "Error: the cluster is no longer healthy (broken): was 1"),
            ("error", "unpulled lost", "Error: no helm"),
            ("error", "sick", "Error: the cluster is no longer healthy (sick): no helm"),
            ("doubt", "unpulled lost", "Error: doubt: no pods"),
            ("doubt", "sick", "Error: the cluster is no longer healthy (sick): doubt: no pods"),
            ("cut short", "sick", "Error: interrupted"),
        ] {
            assert_eq!(verdict(played, facts), wanted, "{played}, {facts}");
        }
    }
}
