//! The committed files that are made from the types, and what each built-in scenario must have.

use super::assert_generated;
use crate::spec::{built_in_manifests, find, schema};

#[test]
fn the_schema_is_current() {
    assert_generated("docs/scenario.schema.json", &schema());
}

#[test]
fn the_reference_names_every_key() {
    let page = |name| std::fs::read_to_string(format!("{}/docs/{name}.md", env!("CARGO_MANIFEST_DIR")));
    let reference = ["format", "rules", "practice"].map(|name| page(name).unwrap()).concat();
    let schema: serde_json::Value = serde_json::from_str(&schema()).unwrap();
    let maps = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    for key in maps.filter_map(|map| map["properties"].as_object()).flat_map(|keys| keys.keys()) {
        assert!(reference.contains(&format!("`{key}`")) || reference.contains(&format!("{key}: ")), "{key}");
    }
}

#[test]
fn each_scenario_has_a_level_and_highlights_what_its_manifests_have() {
    for it in find(&[]).unwrap() {
        let manifests = built_in_manifests(&it.name).into_iter().map(|(_, text)| text);
        let text: String =
            manifests.chain(it.text().split_once("\nsources:").map(|it| it.1.to_owned())).collect();
        assert!(it.info.level.is_some(), "{}", it.name);
        it.info.highlight.iter().for_each(|word| assert!(text.contains(word), "{}: {word}", it.name));
    }
}

#[test]
fn each_exercise_has_hints_and_words_for_its_claims_and_keeps_its_name_back() {
    let scenarios = find(&[]).unwrap();
    let exercises: Vec<_> =
        scenarios.iter().filter_map(|it| Some((&it.name, it.exercise.as_ref()?))).collect();
    assert!(exercises.len() >= 20);
    for (name, it) in exercises {
        let mut claims = it.parts[1].all_steps().into_iter().filter(|step| step.action.is_assertion());
        assert!(claims.all(|step| step.say.is_some()) && !it.hints.is_empty(), "{name}");
        assert!(![&it.title, &it.task].iter().any(|text| text.contains(name)), "{name}");
    }
}
