//! Cases share a cluster without meeting each other's traces.

use std::thread;

use crate::support::run;

fn mark() -> String {
    format!("mark=m{}", fastrand::u32(..))
}

#[test]
fn after_an_alone_case_the_cluster_is_as_it_was() {
    let ran = run(&["sharing.yaml::vandal", "sharing.yaml::as-it-was", "--set", &mark()]).exited(0);
    assert!(!ran.printed.contains("discarded"), "{}", ran.printed);
    assert_eq!(
        ran.case("vandal")["timeline"].as_array().unwrap().iter().filter(|c| c["kind"] == "Gadget").count(),
        1
    );
}

#[test]
fn locks_and_alone_hold_within_a_run_and_between_processes() {
    let mark = mark();
    thread::scope(|scope| {
        for cases in [["locked", "also-locked"], ["locked", "vandal"], ["also-locked", "as-it-was"]] {
            let ([first, second], mark) = (cases.map(|name| format!("sharing.yaml::{name}")), &mark);
            scope.spawn(move || run(&[&first, &second, "--set", mark]).exited(0));
        }
    });
}

#[test]
fn a_namespace_that_does_not_go_is_reported_with_what_holds_it() {
    let ran = run(&["held.yaml::hold"]).exited(0);
    let namespace = ran.case("hold")["namespace"].as_str().unwrap();
    run(&["held.yaml::let-go", "--set", &format!("other={namespace}")]).exited(0);
    assert!(ran.printed.contains(&format!("the namespace {namespace} does not go away")), "{}", ran.printed);
    assert!(ran.printed.contains("kubelore.test/never"), "{}", ran.printed);
}

#[test]
fn what_a_case_makes_outside_its_namespace_serves_the_later_cases_and_goes_with_the_run() {
    let mark = mark();
    run(&["sharing.yaml::makes", "sharing.yaml::finds", "--jobs=1", "--set", &mark]).exited(0);
    run(&["sharing.yaml::finds", "--set", &mark]).exited(1).assert_printed(&["NotFound"]);
}
