//! The HTML page in a real browser: its grid, its links and its filter.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::Folder;
use crate::browser::{Browser, DESKTOP};

pub const IS_OPEN: &str = "document.querySelector('dialog').open";

/// The folder, and the page of these runs in it.
pub fn page(runs: Value) -> (Folder, PathBuf) {
    let folder = Folder::new();
    folder.write("in.json", &json!({"format": 1, "runs": runs}).to_string());
    assert_eq!(folder.report("in.json --html page.html").stderr.find("error"), None);
    let path = folder.0.path().join("page.html");
    (folder, path)
}

pub fn run(version: &str, cases: Value) -> Value {
    let about = json!({"title": "Slow pods", "about": "The cause.", "sources": ["https://example.com/"]});
    json!({"provider": "kind", "version": version, "scenarios": {"a": about}, "cases": cases})
}

pub fn case(attempt: u32) -> Value {
    let inputs = json!([{"path": "a.yaml", "text": "kind: Pod"}]);
    let command = json!({"line": "kubectl", "stdout": "</script><img>", "inputs": inputs});
    json!({
        "id": "a::b", "title": "It lingers", "outcome": "passed", "seconds": 4, "attempt": attempt,
        "steps": [
            {"started": 0, "ended": 1, "ok": true, "command": command},
            {"started": 1, "ended": 4, "ok": true, "ask": "Gone?", "say": "Not yet.",
             "assertion": true, "verb": "eventually", "text": "stopping"},
        ],
        "timeline": [{"at": 0.5, "object": "p", "state": "Running"}, {"at": 2, "object": "p", "state": "Terminating"}],
    })
}

/// `a::b` twice on two versions, and `c::d`, which fails on the first.
fn matrix() -> Value {
    let cases = |outcome: &str| json!([case(1), case(2), {"id": "c::d", "outcome": outcome}]);
    json!([run("1.30.3", cases("failed")), run("1.34.3", cases("passed"))])
}

fn browse(fragment: &str) -> (Folder, PathBuf, Browser) {
    let (folder, path) = page(matrix());
    let mut browser = Browser::new(DESKTOP);
    browser.open(&path, fragment);
    (folder, path, browser)
}

#[test]
fn a_page_leaves_whole_objects_out() {
    let mut case = case(1);
    case["objects"] = json!([{"object": {"spec": "in full"}}]);
    let page = page(json!([run("1.34.3", json!([case]))])).0.read("page.html");
    assert!(page.contains("Terminating") && !page.contains("in full"));
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn each_kind_of_control_answers_a_click() {
    let (_folder, _, mut browser) = browse("#case=a::b&on=kind+1.30.3");
    browser.click(".step summary", "");
    assert_eq!(browser.texts(".step details pre"), "kind: Pod");
    browser.click(".about summary", "");
    assert_eq!(browser.texts(".about p"), "The cause.+Source: https://example.com/");
    browser.value(
        "addEventListener('click', (e) => { window.follows = !e.defaultPrevented; e.preventDefault(); }, { once: true })",
    );
    browser.click(".about a", "");
    assert_eq!(browser.value("follows"), true);
    let first = "step 1 of 2, +1.0s";
    for (selector, text, status) in [
        (".controls button", "Start", "start"),
        (".controls button", "Next", first),
        (".controls button", "Back", "start"),
        (".controls button", "End", "end"),
        (".step button", "", first),
        (".track", "", "start"),
    ] {
        browser.click(selector, text);
        assert_eq!(browser.texts("output"), status, "{selector} {text}");
    }
    browser.drag(&json!([4, 300]), &json!([4, 300]));
    assert_eq!(browser.value(IS_OPEN), false);
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn a_link_opens_its_attempt_in_a_report_that_has_grown() {
    let (_folder, _, mut browser) = browse("");
    browser.click("#all a.sign", "");
    browser.until(IS_OPEN);
    browser.click(".tabs a", "1.34");
    browser.click(".tabs > *", "attempt 2");
    let link = browser.value("location.hash");

    let cases = json!([{"id": "a::a", "outcome": "passed"}, case(1), case(2)]);
    let (_grown, path) = page(["1.29.0", "1.30.3", "1.34.3"].map(|it| run(it, cases.clone())).into());
    browser.open(&path, link.as_str().unwrap());
    assert_eq!(browser.texts("#case-id, .tabs [aria-current]"), "a::b+1.34 ✓+attempt 2");
    assert_eq!(link, "#case=a::b&on=kind+1.34.3&attempt=2");
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn a_missing_target_is_named() {
    let (_folder, path, mut browser) = browse("");
    for (fragment, lacking) in [
        ("#case=%3Cb%3Ex", "case <b>x"),
        ("#case=a::b&on=kind+1.20.0", "run of a::b on kind 1.20.0"),
        ("#case=a::b&on=kind+1.30.3&attempt=3", "attempt 3 of a::b on kind 1.30.3"),
    ] {
        browser.open(&path, fragment);
        assert_eq!(browser.texts("[role=alert], dialog"), format!("This report has no {lacking}."));
    }
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn closing_a_case_leaves_no_entry_for_back() {
    let (_folder, path, mut browser) = browse("");
    let place =
        |browser: &mut Browser| browser.call("Page.getNavigationHistory", json!({}))["currentIndex"].take();
    let before = place(&mut browser);
    for by_key in [true, false] {
        browser.click("#all a.sign", "");
        browser.until(IS_OPEN);
        browser.click(".tabs a", "1.34");
        if by_key {
            browser.press("Escape")
        } else {
            browser.click(".close", "")
        }
        browser.until("location.hash === ''");
        assert_eq!(place(&mut browser), before);
    }
    // From a link, there is no entry of the grid to go back to.
    browser.open(&path, "#case=a::b");
    browser.click(".close", "");
    browser.until("location.href.endsWith('page.html')");
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_filter_reads_titles_and_outcomes() {
    let (_folder, _, mut browser) = browse("");
    browser.click("#filter", "");
    for (words, shown) in
        [("slow PODS", "a::b"), ("lingers", "a::b"), ("failed", "c::d"), ("slow failed", "")]
    {
        browser.paste(words);
        assert_eq!(
            browser.value("visible('#all [data-id]').map((e) => e.dataset.id).join()"),
            shown,
            "{words}"
        );
        assert_eq!(browser.texts("#unmatched").is_empty(), !shown.is_empty());
    }
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn a_name_opens_its_failure_in_every_table() {
    let (_folder, path, mut browser) = browse("");
    for table in [".grid:not(#all)", "#all [data-id='c::d']"] {
        browser.open(&path, "");
        browser.click(&format!("{table} .name[scope=row]"), "d");
        browser.until(IS_OPEN);
        assert_eq!(browser.texts("#case-id, .tabs [aria-current]"), "c::d+1.30 ✗");
    }
}
