//! A team's rules that rest on no case.

use crate::{Folder, SCENARIO};

const RULES: &str = "\
detect:
  - name: pool
    severity: error
    when: pod.spec.nodeSelector.pool == 'old'
    message: No node is in that pool.
    fix: Remove it.
";
const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a}], nodeSelector: {pool: old}}}";

#[test]
fn their_findings_are_unproved_in_every_format() {
    let titled = format!("format: 2\ntitle: Pools\n{RULES}");
    for (file, text) in [("team/rules.yaml", RULES), ("a/team.yaml", RULES), ("a/team.yaml", &titled)] {
        let folder = Folder::with(&[(file, text), ("pod.yaml", POD)]);
        assert_eq!(folder.ok("lint"), "ok: 1 scenario, 0 cases, 1 rule, 1 unproved\n");
        for (flag, words) in [
            ("", "unproved: no case"),
            ("--json -", r#""unproved": true"#),
            ("--markdown -", "- Unproved: no case"),
            ("--sarif -", "Unproved: no case"),
        ] {
            let ran = folder.kubelore(&format!("check pod.yaml --rules . {flag}"));
            let name = if flag == "--json -" { r#""scenario": "team""# } else { "team/pool" };
            assert!(ran.code == 1 && ran.stdout.contains(words) && ran.stdout.contains(name), "{ran:?}");
            assert!(!ran.stdout.contains("kubelore run"), "{ran:?}");
        }
    }
}

#[test]
fn they_are_no_test() {
    let folder = Folder::with(&[("team/rules.yaml", RULES), ("a.yaml", SCENARIO)]);
    folder.assert_refused("run team", "has only rules, and no cases");
    let ran = folder.kubelore("list .");
    assert!(ran.code == 0 && ran.stderr.contains("notice: team/rules.yaml has only rules"), "{ran:?}");
    assert!(!ran.stdout.contains("team"), "{ran:?}");
}

#[test]
fn a_mistyped_field_is_refused_at_its_place_and_a_custom_kind_is_named() {
    let custom = RULES.replace("    when", "    kinds: Rollout.argoproj.io\n    when");
    let folder = Folder::with(&[
        ("wrong.yaml", &RULES.replace("nodeSelector", "nodeSelecter")),
        ("custom.yaml", &custom),
        ("pod.yaml", POD),
    ]);
    for command in ["lint wrong.yaml", "check pod.yaml --rules wrong.yaml"] {
        folder.assert_refused(command, "wrong.yaml:4:20");
        folder.assert_refused(command, "did you mean `nodeSelector`?");
    }
    let ran = folder.kubelore("lint custom.yaml");
    assert!(ran.code == 0 && ran.stderr.contains("Rollout.argoproj.io is no kind"), "{ran:?}");
}

#[test]
fn none_is_passed_over_in_silence() {
    let kinds = |kind| RULES.replace("    when", &format!("    kinds: {kind}\n    when"));
    for (text, words) in [
        (RULES.replace("detect:", "detects:"), "detects"),
        (RULES.replace("detect:\n", ""), "a/team.yaml"),
        (kinds("Certificate"), "a custom kind has its group"),
        (kinds("Service"), "never asked of a Service"),
    ] {
        Folder::with(&[("a/team.yaml", &text), ("a/other.yaml", RULES)]).assert_refused("lint a", words);
    }
    let folder = Folder::with(&[("helm-values.yaml", RULES), ("env-order.yaml", RULES), ("pod.yaml", POD)]);
    let ran = folder.kubelore("check pod.yaml --rules .");
    assert!(ran.stdout.contains("helm-values/pool"), "{ran:?}");
    assert!(ran.stderr.contains("replaces the built-in rules of env-order"), "{ran:?}");
}

#[test]
fn one_that_breaks_on_an_object_fails_the_check() {
    for (old, new) in [("No node", "${{ pod.spec.hostname }}"), (" == 'old'", "")] {
        let folder = Folder::with(&[("team.yaml", &RULES.replace(old, new)), ("pod.yaml", POD)]);
        let ran = folder.kubelore("check pod.yaml --rules team.yaml");
        assert!(ran.code == 2 && ran.stderr.contains("team/pool cannot judge"), "{ran:?}");
    }
}
