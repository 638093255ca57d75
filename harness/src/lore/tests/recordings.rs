//! Keeps `recordings/`.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::cluster::DEFAULT_VERSION;
use crate::host::home;
use crate::lore::{Measured, Recorded};
use crate::model::{Outcome, Report, Run};
use crate::spec::{Scenario, built_in_files, find};

/// What a recording does not show, or shows as it is today.
const PROSE: &str = "title about sources tags level highlight symptoms keywords exercise detect";

fn fingerprint(name: &str, text: &str) -> String {
    let options = serde_saphyr::options! { budget: None };
    let mut file: Value = serde_saphyr::from_str_with_options(text, options).unwrap();
    file.as_object_mut().unwrap().retain(|key, _| !PROSE.split(' ').contains(&key.as_str()));
    let mut manifests = built_in_files(&format!("../manifests/{name}"));
    manifests.retain(|(path, _)| !path.starts_with("exercise/"));
    manifests.sort();
    home::short_hash(json!([file, manifests]).to_string())
}

fn folder() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("recordings")
}

#[test]
fn each_scenario_has_a_recording_of_its_present_steps() {
    if let Some(report) = std::env::var_os("KUBELORE_RECORD") {
        return rewrite(Path::new(&report));
    }
    let (scenarios, measured) = (find(&[]).unwrap(), Measured::built_in());
    let is_current = |it: &Scenario| {
        Recorded::of(&it.name).is_some_and(|own| {
            let mut ran = it.cases.iter().filter(|case| measured.passed(it, case, DEFAULT_VERSION.minor));
            own.fingerprint == fingerprint(&it.name, it.text())
                && ran.all(|case| own.case(&case.name).is_some_and(|(_, it)| it.outcome == Outcome::Passed))
        })
    };
    let stale = scenarios.iter().filter(|it| !is_current(it)).map(|it| &it.name).join(" ");
    assert!(stale.is_empty(), "run `ci/record {stale}`");
    let sizes = home::children(&folder()).iter().map(|it| it.metadata().unwrap().len()).collect_vec();
    assert_eq!(sizes.len(), scenarios.len(), "a recording has no scenario");
    assert!(sizes.iter().sum::<u64>() < 3_000_000);
}

#[test]
fn a_changed_step_outdates_a_recording_and_changed_prose_does_not() {
    let text = find(&["rollout-status".into()]).unwrap()[0].text().to_owned();
    let [own, step, prose] =
        [&text, &text.replace("rollout status", "rollout  status"), &text.replace("**Why.**", "")];
    assert!(own != prose && own != step);
    assert_eq!(fingerprint("rollout-status", own), fingerprint("rollout-status", prose));
    assert_ne!(fingerprint("rollout-status", own), fingerprint("rollout-status", step));
}

/// Takes the passed cases of the report. A scenario's other cases stay, unless its steps have changed.
fn rewrite(report: &Path) {
    let new = crate::report::load(report).unwrap();
    for scenario in find(&[]).unwrap() {
        let own = new.runs.iter().map(|run| {
            let cases =
                run.cases.iter().filter(|it| it.scenario() == scenario.name && it.outcome == Outcome::Passed);
            Run { cases: cases.cloned().collect(), scenarios: Default::default(), ..run.clone() }
        });
        let own = own.filter(|run| !run.cases.is_empty()).collect_vec();
        if own.is_empty() {
            continue;
        }
        let fingerprint = fingerprint(&scenario.name, scenario.text());
        let old = Recorded::of(&scenario.name).filter(|it| it.fingerprint == fingerprint);
        let mut runs = old.map(|it| it.report.runs).unwrap_or_default();
        runs.retain_mut(|run| {
            run.cases.retain(|case| own.iter().flat_map(|it| &it.cases).all(|it| it.id != case.id));
            !run.cases.is_empty()
        });
        runs.extend(own);
        let text = serde_json::to_string(&Recorded { fingerprint, report: Report::new(runs) }).unwrap();
        let mut packed = GzEncoder::new(Vec::new(), Compression::best());
        packed.write_all(text.as_bytes()).unwrap();
        std::fs::write(folder().join(format!("{}.json.gz", scenario.name)), packed.finish().unwrap())
            .unwrap();
    }
}
