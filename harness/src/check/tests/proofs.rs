//! The built-in proofs, on a cluster.

use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use crate::check::examples::fired;
use crate::check::prove;
use crate::cluster::DEFAULT_VERSION;
use crate::model::EventSink;
use crate::run::{Control, Settings};
use crate::spec::find;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a cluster"]
async fn each_proof_reproduces_and_mends_its_own_pitfall() {
    let mut found = Vec::new();
    for scenario in find(&[]).unwrap() {
        for rule in scenario.rules.iter().filter(|it| it.proof.is_some()) {
            let pitfall =
                scenario.cases.iter().find(|it| it.name == rule.pitfall.as_ref().unwrap().value).unwrap();
            let mut fired = fired(rule, pitfall).unwrap().unwrap();
            assert_eq!(fired.version, DEFAULT_VERSION, "{}", rule.id());
            found.push(fired.found.remove(0));
        }
    }
    assert!(found.len() >= 15);
    for name in ["port-patching", "rwo-rolling-update", "anti-affinity", "rollout-status", "image-drift"] {
        assert!(found.iter().any(|it| it.finding.scenario == name), "{name}");
    }
    let control = Control::new(EventSink::new(drop), &CancellationToken::new());
    let settings = Settings { version: Some(DEFAULT_VERSION), ..Settings::default() };
    prove(&mut found, None, &Default::default(), settings, &control).await.unwrap();
    let proofs = found.iter().map(|it| (it.finding.id(), it.finding.proof.as_ref().unwrap()));
    let unproved =
        proofs.filter(|(_, it)| !it.mended || it.pitfall.is_empty() || it.fix.is_empty()).collect_vec();
    assert!(unproved.is_empty(), "{unproved:#?}");
}
