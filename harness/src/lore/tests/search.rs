use crate::lore::Index;
use crate::spec::outlines;

fn names(index: &Index, text: &str) -> Vec<&'static str> {
    index.search(text).iter().map(|hit| hit.scenario.name).collect()
}

#[test]
fn each_scenario_is_first_for_its_title_and_found_by_each_symptom() {
    let index = Index::built_in();
    for outline in outlines() {
        assert_eq!(names(&index, &outline.title).first(), Some(&outline.name));
        for symptom in &outline.symptoms {
            assert!(names(&index, symptom).contains(&outline.name), "{}: {symptom}", outline.name);
        }
    }
}

#[test]
fn each_query_finds_what_it_should() {
    let index = Index::built_in();
    for query in serde_saphyr::from_str::<Vec<serde_json::Value>>(include_str!("queries.yaml")).unwrap() {
        let text = query["text"].as_str().unwrap();
        for text in [text, &text.replace('\n', "\r\n")] {
            assert_eq!(names(&index, text).first().copied(), query["first"].as_str(), "{text}");
        }
    }
}

#[test]
fn a_hit_says_why() {
    let index = Index::built_in();
    let why = |text: &str| index.search(text).remove(0).why;
    let words = why("my config change did nothing");
    assert!(words.starts_with("has these words") && words.contains("config"), "{words}");
    assert_eq!(
        why("Multi-Attach error for volume \"pvc-1f3a\""),
        "shows this symptom: Multi-Attach error for volume"
    );
}

#[test]
fn a_name_changes_no_hit() {
    let index = Index::built_in();
    let hits = |name: &str| names(&index, &format!("pod {name}-5f6d8c7b9-k2j4h of \"{name}\" was OOMKilled"));
    for name in ["webhook", "cronjob-forbid", "seccomp"] {
        assert_eq!(hits(name), hits("shop"));
    }
}
