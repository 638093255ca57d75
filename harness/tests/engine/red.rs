//! A false claim must not pass, and must say why.

use crate::support::run;

/// Each case of `red.yaml`, its outcome, and a part of its reason.
const RED: [(&str, &str, &str); 30] = [
    ("expect", "failed", r#"value was "one""#),
    ("expect-absent-key", "failed", "no such key: other"),
    ("eventually", "failed", "size(maps) was 1"),
    ("eventually-absent-key", "failed", "no such key: other"),
    ("eventually-ignores-the-past", "failed", r#"value was "one""#),
    ("since-ignores-the-earlier-past", "failed", r#"value was "one""#),
    ("consistently", "failed", r#"was "Succeeded", after"#),
    ("always", "failed", r#"value was "brief""#),
    ("exit-code", "failed", "kubectl exited with 1"),
    ("fails-but-succeeds", "failed", "should have failed"),
    ("fails-in-other-words", "failed", "in other words"),
    ("fails-by-timing-out", "failed", "did not end in 1s"),
    ("until", "failed", r#"result.stdout was "configmap/a\n""#),
    ("while", "failed", "result.code was 1"),
    ("group-until", "failed", "after round 2"),
    ("empty-watch", "error", "`nothing`, which never held an object"),
    ("empty-watch-through-let", "error", "`nothing`, which never held an object"),
    ("endless-group", "error", "limit of 10000 steps"),
    ("lost-write-race", "failed", "the object has been modified"),
    ("type-error", "error", "type error"),
    ("not-boolean", "error", "must be true or false"),
    ("unknown-type", "error", "no type `deploymnts`; did you mean `deployments`?"),
    ("measure-of-text", "error", "must be a number"),
    ("timeout", "error", "timeout of 15s"),
    ("cleanup", "error", "cleanup failed"),
    ("cleanup-after-failure", "failed", r#"value was "one""#),
    ("endless-output", "error", "limit of 4 MiB"),
    ("group-until-in-time", "failed", r#"seen was "one", after round"#),
    ("empty-watch-through-a-round", "failed", "`nothing`, which never held an object"),
    ("while-to-its-end", "failed", r#"result.stdout was "late\n""#),
];

#[test]
fn each_false_claim_goes_red_for_its_own_reason() {
    let ran = run(&["red.yaml"]).exited(1);
    ran.assert_reasons(&RED);

    let last = ran.case("cleanup-after-failure")["steps"].as_array().unwrap().last().unwrap();
    assert_eq!((&last["text"], &last["ok"]), (&"delete configmap a".into(), &true.into()));
    let runs = |name, step: usize| ran.case(name)["steps"][step]["command"]["runs"].clone();
    assert_eq!([runs("lost-write-race", 3), runs("lost-write-race", 4), runs("exit-code", 1)], [1, 10, 1]);
    assert!(ran.case("endless-output").to_string().len() < 100_000);
}

#[test]
fn a_failure_shows_the_line_the_values_the_timeline_and_a_way_to_run_it_again() {
    let ran = run(&["red.yaml::eventually"]).exited(1);
    ran.assert_printed(&[
        "--> red.yaml:25:22",
        "- {eventually: size(maps) == 2, within: 1s}",
        "^^^^^^^^^^ was 1, still after 1s",
        "maps was [a]",
        "configmaps -l test=red\n    +",
        "again: kubelore run red.yaml::eventually --k8s 1.",
    ]);
}

#[test]
fn a_failed_setup_is_an_error() {
    let ran = run(&["bad-setup.yaml"]).exited(3);
    assert!(
        ran.case("never-judged")["reason"].as_str().unwrap().starts_with("setup failed"),
        "{}",
        ran.printed
    );
}
