//! The committed files that are made from the types and the scenarios.

use std::path::Path;

use super::{assert_generated, pages};
use crate::spec::{find, schema};

#[test]
fn the_schema_is_current() {
    assert_generated("docs/scenario.schema.json", &schema());
}

#[test]
fn the_reference_names_every_key() {
    let reference =
        [include_str!("../../../../docs/format.md"), include_str!("../../../../docs/rules.md")].concat();
    let schema: serde_json::Value = serde_json::from_str(&schema()).unwrap();
    let maps = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    for key in maps.filter_map(|map| map["properties"].as_object()).flat_map(|keys| keys.keys()) {
        assert!(
            [format!("`{key}`"), format!("{key}: ")].iter().any(|form| reference.contains(form)),
            "{key}"
        );
    }
}

#[test]
fn each_scenario_has_its_page_and_no_other_page_is_left() {
    let scenarios = find(&[]).unwrap();
    assert_generated("docs/scenarios/README.md", &pages::index(&scenarios));
    for scenario in &scenarios {
        assert_generated(&format!("docs/scenarios/{}.md", scenario.name), &pages::page(scenario));
    }
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/scenarios").read_dir().unwrap();
    assert_eq!(committed.count(), scenarios.len() + 1, "docs/scenarios holds a page without a scenario");
}
