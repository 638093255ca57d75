//! The proofs of rules: as scenarios, and on a cluster.

use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use crate::check::example;
use crate::check::tests::documented;
use crate::cluster::DEFAULT_VERSION;
use crate::model::EventSink;
use crate::prove::{Request, mistakes, prove};
use crate::run::Control;
use crate::spec::{find, from_text};

#[test]
fn a_proof_must_make_a_scenario() {
    assert_eq!(find(&[]).unwrap().iter().flat_map(mistakes).join("\n"), "");
    let example = documented("yaml").find(|it| it.contains("\ncases:")).unwrap();
    let proof = "    proof: {pitfall: [expect: nothing], fix: [expect: ns != '']}\n    patch:";
    let said = mistakes(&from_text("a", &example.replace("    patch:", proof)).unwrap()).iter().join("\n");
    assert!(said.contains("its proof makes no scenario"), "{said}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a cluster"]
async fn on_a_cluster_each_proof_reproduces_and_mends_its_own_pitfall() {
    let mut found = Vec::new();
    for scenario in find(&[]).unwrap() {
        for rule in scenario.rules.iter().filter(|it| it.proof.is_some()) {
            let mut fired = example(rule, &scenario).unwrap();
            assert_eq!(fired.version, DEFAULT_VERSION, "{}", rule.id());
            found.push(fired.found.remove(0));
        }
    }
    assert!(found.len() >= 15);
    for name in ["port-patching", "rwo-rolling-update", "anti-affinity", "rollout-status", "image-drift"] {
        assert!(found.iter().any(|it| it.finding.scenario == name), "{name}");
    }
    let control = Control::new(EventSink::new(drop), &CancellationToken::new());
    prove(&mut found, &Request::default(), |_| DEFAULT_VERSION, &control).await.unwrap();
    let proofs = found.iter().map(|it| (it.finding.id(), it.finding.proof.as_ref().unwrap()));
    let unproved =
        proofs.filter(|(_, it)| !it.mended || it.pitfall.is_empty() || it.fix.is_empty()).collect_vec();
    assert!(unproved.is_empty(), "{unproved:#?}");
}
