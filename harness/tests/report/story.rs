//! A case of the HTML page, stepped through in a real browser.

use serde_json::{Value, json};

use crate::Folder;
use crate::browser::{Browser, DESKTOP, PHONE};
use crate::page::{IS_OPEN, case, page, run};

fn browse(case: Value, screen: (u32, u32)) -> (Folder, Browser) {
    let (folder, path) = page(json!([run("1.34.3", json!([case]))]));
    let mut browser = Browser::new(screen);
    browser.open(&path, "#case=a::b");
    (folder, browser)
}

/// A command that a broken `always` stopped.
fn broken() -> Value {
    let text = format!("  - {}size(pods) == 1", "ready(pods[0]) && ".repeat(4));
    let source = json!({"file": "a.yaml", "line": 9, "column": 5, "length": 87, "text": text});
    let again = format!("kubelore run {}a.yaml::b --k8s 1.34 --keep", "folder/".repeat(14));
    json!({
        "id": "a::b", "outcome": "failed", "seconds": 3, "measured": {"downtime": 5.7, "pods": 2}, "units": {"downtime": "s"},
        "failure": {"source": source, "label": "was 2", "again": again},
        "steps": [
            {"started": 0, "ended": 2, "cut_short": true, "command": {"line": "kubectl wait"}},
            {"started": 2, "ended": 2, "verb": "always", "text": "one", "assertion": true},
        ],
        "timeline": [
            {"at": 0.5, "object": "p", "state": "Running"},
            {"at": 1.99, "object": "p", "state": "Error", "breaks": true},
            {"at": 1.995, "object": "p", "state": "Running"},
        ],
    })
}

/// More steps and objects than a screen holds. Each step changes another object.
fn long() -> Value {
    let step = |n: u32| json!({"started": n, "ended": n + 1, "ok": true, "verb": "let", "text": format!("step {n}")});
    let change = |n: u32| json!({"at": f64::from(n) + 0.5, "object": format!("pod-{n}"), "state": "Running"});
    let (steps, timeline): (Vec<Value>, Vec<Value>) = (0..30).map(|n| (step(n), change(n))).unzip();
    let recorded = json!({"a": 1, "b": 2, "c": 3, "d": 4});
    json!({"id": "a::b", "outcome": "passed", "recorded": recorded, "steps": steps, "timeline": timeline})
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_timeline_can_be_stepped_through() {
    let (_folder, mut browser) = browse(case(1), DESKTOP);
    for (key, shown) in [
        ("Home", ""),
        ("ArrowRight", "</script><img>+Running"),
        ("ArrowRight", "</script><img>+Gone?+Running"),
        ("ArrowRight", "</script><img>+Gone?+Not yet.+Terminating"),
        ("ArrowLeft", "</script><img>+Gone?+Running"),
    ] {
        browser.press(key);
        assert_eq!(browser.texts(".step p, .step pre, .lane .state"), shown);
    }
    assert_eq!(browser.value("document.images.length"), 0);
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn nothing_gives_the_answer_away() {
    let (_folder, mut browser) = browse(case(1), DESKTOP);
    let answers = ["The cause", "It lingers", "Not yet", "stopping", "Terminating"];
    let mut found = |keys: &str| -> Vec<&str> {
        browser.press(keys);
        browser.value("visible('.about').forEach((e) => (e.open = true))");
        let is_found = |text: &&str| browser.texts("dialog").contains(text) || browser.tells(text);
        answers.into_iter().filter(is_found).collect()
    };
    assert_eq!(found("Home"), [""; 0]);
    assert_eq!(found("ArrowRight ArrowRight"), [""; 0]);
    assert_eq!(found("End"), answers);
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn a_link_opens_a_case_at_its_start() {
    let (folder, mut browser) = browse(case(1), DESKTOP);
    let link = browser.value("named('dialog a', 'start').hash");
    browser.open(&folder.0.path().join("page.html"), link.as_str().unwrap());
    assert_eq!(browser.texts("output, .step"), "start");
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn a_step_stands_beside_the_change_that_ended_it() {
    let steps = json!([
        {"started": 0, "ended": 1, "ok": true, "command": {"line": "kubectl wait"}},
        {"started": 1, "ended": 2, "ok": true, "command": {"line": "kubectl delete"}},
        {"started": 2, "ended": 2.005, "ok": true, "assertion": true},
    ]);
    let changes =
        [(0.5, "ContainerCreating"), (1.02, "Running"), (2.005, "Terminating"), (2.01, "Completed")];
    let timeline: Value = changes.map(|(at, state)| json!({"at": at, "object": "p", "state": state})).into();
    let (_folder, mut browser) =
        browse(json!({"id": "a::b", "outcome": "passed", "steps": steps, "timeline": timeline}), DESKTOP);
    browser.press("Home ArrowRight");
    assert_eq!(browser.texts(".lane .state"), "Running");
    browser.press("ArrowRight ArrowRight");
    assert_eq!(browser.texts(".lane .state"), "Terminating");
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_change_that_broke_an_always_is_marked_and_the_stopped_command_is_not() {
    let (_folder, mut browser) = browse(broken(), DESKTOP);
    assert_eq!(browser.texts(".step .line"), "$ kubectl wait+✗always one");
    assert_eq!(browser.texts(".picture > .track .bad"), "one");
    assert_eq!(browser.texts(".breach"), "✗ This broke the claim at +2.0s: Error");
    browser.press("Home Shift+ArrowRight");
    assert_eq!(browser.texts(".lane .state, .breach"), "Running");
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn a_failure_is_shown_whole() {
    for screen in [DESKTOP, PHONE] {
        let (_folder, mut browser) = browse(broken(), screen);
        assert!(browser.texts("dialog .fault").contains("was 2"));
        assert_eq!(browser.value("const e = named('dialog .fault'); e.scrollWidth - e.clientWidth"), 0);
    }
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn a_measure_has_its_unit() {
    let (_folder, mut browser) = browse(broken(), DESKTOP);
    assert_eq!(browser.texts(".values dd"), "5.7s+2");
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn a_selection_may_end_outside_the_dialog() {
    let (_folder, mut browser) = browse(broken(), DESKTOP);
    let from = browser.point("dialog .fault", "");
    browser.drag(&from, &json!([1276, from[1]]));
    assert_eq!(browser.value(IS_OPEN), true);
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_keyboard_scrolls_a_new_case() {
    let (_folder, mut browser) = browse(long(), DESKTOP);
    browser.press("PageDown");
    browser.until("named('.panes > *').scrollTop > 0");
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_last_step_stays_in_sight() {
    let (_folder, mut browser) = browse(long(), DESKTOP);
    for keys in ["Home End", "ArrowLeft ArrowRight"] {
        browser.press(keys);
        assert_eq!(browser.value("inSight(named('.step', 'step 29'))"), true, "{keys}");
    }
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn shift_stops_only_at_changes() {
    let (_folder, mut browser) = browse(case(1), DESKTOP);
    for (keys, status) in [
        ("Home Shift+ArrowRight", "step 1 of 2, +0.5s"),
        ("Shift+ArrowRight", "step 2 of 2, +2.0s"),
        ("End Shift+ArrowLeft Shift+ArrowLeft", "step 1 of 2, +0.5s"),
    ] {
        browser.press(keys);
        assert_eq!(browser.texts("output"), status, "{keys}");
    }
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn a_phone_shows_the_object_that_changed() {
    let (_folder, mut browser) = browse(long(), PHONE);
    browser.press("Home");
    for (key, presses, object) in [("ArrowRight", 20, "pod-19"), ("Shift+ArrowLeft", 10, "pod-10")] {
        browser.press(&vec![key; presses].join(" "));
        assert_eq!(browser.value(&format!("inSight(named('.lane', '{object}'))")), true, "{object}");
    }
}
