use super::sample::*;
use crate::model::ProviderName::{Existing, K3s, Kind};
use crate::model::{Outcome, Report, Skip};
use crate::report::compare::against;
use crate::report::differences;
use crate::report::paint::Paint;

#[test]
fn changed_missing_and_newly_skipped_cases_differ() {
    let old = vec![
        measuring("a::slower", 1, 1.0),
        recording("a::value", 1),
        recording("a::outcome", 1),
        passed("a::removed"),
        passed("a::gated"),
        skipped("a::ungated", Skip::Version),
    ];
    let new = vec![
        measuring("a::slower", 1, 50.0),
        recording("a::value", 0),
        ending("a::outcome", Outcome::Failed, "no"),
        skipped("a::gated", Skip::Version),
        passed("a::ungated"),
        passed("a::added"),
    ];
    let comparison =
        against(&Report::new(vec![kind("1.30.3", old)]), &Report::new(vec![kind("1.34.3", new)]));
    assert!(comparison.differs());
    insta::assert_snapshot!(differences::render(&comparison, Paint(false)));
}

#[test]
fn a_report_does_not_differ_from_itself() {
    let comparison = against(&twelve(), &twelve());
    assert_eq!(comparison.pairs.len(), 12);
    assert!(!comparison.differs());
}

#[test]
fn the_cases_that_a_signal_cut_off_are_not_missing() {
    let old = Report::new(vec![kind("1.34.3", vec![passed("a::first"), passed("a::second")])]);
    let mut new = Report::new(vec![kind("1.34.3", vec![passed("a::first")])]);
    assert!(against(&old, &new).differs());
    new.runs[0].interrupted = true;
    assert!(!against(&old, &new).differs());
}

#[test]
fn each_run_meets_the_baseline_that_fits_it_best() {
    let on = |provider, version| run(provider, version, vec![passed("a::b")]);
    let kinds = |versions: &[&'static str]| Report::new(versions.iter().map(|it| on(Kind, *it)).collect());
    let mut old = kinds(&["1.25.3", "1.29.4", "1.30.3", "1.30.5", "1.33.4"]);
    old.runs.extend([on(K3s, "1.31.1"), unstarted("1.32")]);
    let mut new = kinds(&["1.30.3", "1.29.1", "1.32.3", "1.20.3"]);
    new.runs.extend([on(K3s, "1.33.4"), on(Existing, "1.31.9"), unstarted("1.33")]);
    let comparison = against(&old, &new);
    assert!(!comparison.differs());
    insta::assert_snapshot!(differences::render(&comparison, Paint(false)));
}

#[test]
fn like_is_compared_with_like() {
    let runs = |version: &str| {
        let run = |value: u8| kind(version, vec![recording("a::b", value)]);
        let mut gated = run(1);
        gated.cluster.feature_gates.insert("A".into(), true);
        Report::new(vec![gated, run(2), with_kubectl(run(3), "1.30.3"), with_kubectl(run(4), "1.31.4")])
    };
    let (old, mut new) = (runs("1.30.3"), runs("1.31.4"));
    assert!(!against(&old, &new).differs());

    new.runs[1].cases[0].cluster.zones = vec!["a".into()];
    let shown = differences::render(&against(&old, &new), Paint(false));
    assert!(shown.contains("other cluster") && shown.contains("the default settings → zones a"), "{shown}");
}
