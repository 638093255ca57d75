//! What `ci/measure` keeps is up to date.

use std::path::Path;

use itertools::Itertools;

use crate::cluster::DEFAULT_VERSION;
use crate::lore::{Measured, Upkeep, pages, recordings};
use crate::spec::tests::assert_generated;
use crate::spec::{Scenario, find};

#[test]
fn the_pages_are_current_and_no_other_is_left() {
    let scenarios = find(&[]).unwrap();
    let all = pages(&scenarios, &Measured::of(&scenarios).unwrap());
    all.iter().for_each(|(path, text)| assert_generated(path, text));
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/scenarios").read_dir().unwrap();
    assert_eq!(committed.count(), scenarios.len() + 1, "docs/scenarios holds a page without a scenario");
}

#[test]
fn each_case_is_measured_and_recorded_and_each_symptom_has_appeared() {
    let scenarios = find(&[]).unwrap();
    let is_due = |it: &&Scenario| Upkeep::of(it).unwrap().due(DEFAULT_VERSION.minor, false).next().is_some();
    let due = scenarios.iter().filter(is_due).map(|it| &it.name).join(" ");
    assert!(due.is_empty(), "run `ci/measure {due}`");

    let measured = Measured::of(&scenarios).unwrap();
    let mut unseen = Vec::new();
    for Scenario { name, symptoms, .. } in &scenarios {
        let own = measured.0.iter().filter(|(id, _)| id.starts_with(&format!("{name}::")));
        let seen = own.flat_map(|(_, results)| &results.symptoms).collect_vec();
        unseen.extend(symptoms.iter().filter(|it| !seen.contains(it)).map(|it| format!("{name}: {it}")));
    }
    assert!(unseen.is_empty(), "no run has shown these; try `ci/measure --again NAME`: {unseen:#?}");

    let sizes = scenarios.iter().filter_map(|it| it.folder().bytes(recordings::FILE).ok()).map(|it| it.len());
    assert!(sizes.sum::<usize>() < 3_000_000);
}
