//! What a report tells of the watched objects.

use serde_json::{Value, json};

use crate::support::run;

#[test]
fn a_report_has_units_whole_objects_and_the_change_that_broke_a_condition() {
    let ran = run(&["timeline.yaml", "--objects"]).exited(1);
    let list = |case: &Value, key: &str| case[key].as_array().unwrap().clone();

    let seen = ran.case("seen");
    assert_eq!(seen["units"], json!({"took": "s"}));
    ran.assert_printed(&["took: 1.5s, count: 2"]);
    let objects = list(seen, "objects");
    assert!(objects.iter().any(|it| it["object"]["data"]["colour"] == "green"));
    assert!(objects.iter().any(|it| it["kind"] == "Secret"));
    assert!(["managedFields", "YWJj", "abc\\\""].iter().all(|it| !json!(objects).to_string().contains(it)));
    let claim = list(seen, "steps").into_iter().find(|it| it["verb"] == "expect").unwrap();
    let made = list(seen, "timeline").into_iter().find(|it| it["object"] == "paint").unwrap();
    assert!(made["at"].as_f64() <= claim["ended"].as_f64());

    let broken = ran.case("broken");
    let breaking: Vec<_> = list(broken, "timeline").into_iter().filter(|it| it["breaks"] == true).collect();
    assert_eq!(breaking.iter().map(|it| &it["object"]).collect::<Vec<_>>(), ["paint"]);
    assert_eq!(
        list(broken, "steps").iter().map(|it| it["cut_short"] == true).collect::<Vec<_>>(),
        [false, true, false]
    );

    assert!(run(&["timeline.yaml::seen"]).exited(0).case("seen")["objects"].is_null());
}
