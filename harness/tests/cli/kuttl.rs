//! KUTTL's suites, without a cluster.

use crate::Folder;

#[test]
fn a_kuttl_suite_is_read_with_no_scenario_and_nothing_in_it_is_passed_over() {
    const TEST: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
    let folder = |rest: &str| {
        let suite = format!("apiVersion: kuttl.dev/v1beta1\nkind: TestSuite\ntestDirs: [t, u]\n{rest}");
        Folder::with(&[("kuttl-test.yaml", &suite), ("t/one/00-assert.yaml", TEST), ("u/one/0-a.yaml", TEST)])
    };
    for (line, words) in [
        ("lint", "1 scenario, 2 cases"),
        ("list kuttl-test.yaml", "::u.one"),
        ("show kuttl-test.yaml::u.one", "0-a.yaml"),
    ] {
        let ran = folder("reportFormat: XML").kubelore(line);
        assert!(ran.code == 0 && ran.stdout.contains(words), "{ran:?}");
        assert!(ran.stderr.contains("kuttl-test.yaml:4:1: `reportFormat` has no effect"), "{ran:?}");
    }
    for (rest, words) in [
        ("namespace: mine", "does not have KUTTL's `namespace`"),
        ("startKIND: true\nkindConfig: kind.yaml", "does not have KUTTL's `kindConfig`"),
        ("crdDir: absent", "no such file: absent"),
        ("timeot: 5", "did you mean `timeout`?"),
        ("commands: [{script: 'true', namespaced: true}]", "KUTTL refuses `namespaced`"),
    ] {
        let ran = folder(rest).kubelore("lint");
        assert!(ran.code == 2 && ran.stderr.contains(words), "{rest}\n{ran:?}");
    }
}

#[test]
fn a_second_test_step_of_one_number_is_refused() {
    let steps = ("t/one/01-a.yaml", "kind: TestStep\n---\nkind: TestStep");
    let ran = Folder::with(&[("a.yaml", "format: 2\ntitle: A\nkuttl: t\n"), steps]).kubelore("lint");
    assert!(ran.code == 2 && ran.stderr.contains("a second TestStep"), "{ran:?}");
}

#[test]
fn a_second_command_in_one_is_refused_and_a_line_that_goes_on_is_not() {
    for (lines, code) in [
        ("echo a\n    kubectl get pod b -n $NAMESPACE", 2),
        ("kubectl get pods\n    A=b sleep 1", 2),
        ("kubectl get \\\n    pods", 0),
        ("kubectl get\n    pod\n    test\n    -o name", 0),
        ("kubectl exec a --\n    timeout 5\n    curl b", 0),
        ("timeout 5\n    kubectl get pods", 0),
    ] {
        let text = format!("kind: TestAssert\ncommands:\n- command: |\n    {lines}\n");
        let files = [("a.yaml", "format: 2\ntitle: A\nkuttl: t\n"), ("t/one/01-assert.yaml", &text)];
        let ran = Folder::with(&files).kubelore("lint");
        assert!(ran.code == code && ran.stderr.contains("more arguments") == (code == 2), "{text}\n{ran:?}");
    }
}

const SUITE: &str =
    "apiVersion: kuttl.dev/v1beta1\nkind: TestSuite\ntestDirs: [t]\nignoreFiles: ['*-draft*']\n";
const OBJECT: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";

#[test]
fn what_looks_like_a_claim_is_judged_or_refused() {
    let step = "kind: TestStep\napply: [put]\nassert: [want]\ncommands: [command: kubectl apply -f errors.yaml -f files]\n";
    let lint = |name: &str, text: &str| {
        Folder::with(&[
            ("kuttl-test.yaml", SUITE),
            ("t/one/00-step.yaml", step),
            ("t/one/want/assert.yaml", OBJECT),
            ("t/one/errors.yaml", OBJECT),
            ("t/one/put/a.yaml", OBJECT),
            (name, text),
        ])
        .kubelore("lint kuttl-test.yaml")
    };
    let (unread, applied, dropped) =
        ("KUTTL would not read it", "KUTTL would apply it", "would not be judged");
    for (name, text, words) in [
        ("t/one/00_assert.yaml", OBJECT, unread),
        ("t/one/assert.yaml", OBJECT, unread),
        ("t/one/01-assert.json", OBJECT, unread),
        ("t/one/01-assert.yam", OBJECT, unread),
        ("t/one/01-assert.yaml.j2", OBJECT, unread),
        ("t/one/asserts/a.yaml", OBJECT, unread),
        ("t/one/01_check.yaml", "kind: TestStep", unread),
        ("t/one/01-check.json", r#"{"kind": "TestAssert"}"#, unread),
        ("t/one/01-check.yam", "{kind: TestStep}", unread),
        ("t/one/files/01-assert.yaml", OBJECT, unread),
        ("t/one/put/01-assert.yaml", OBJECT, applied),
        ("t/one/01-error.yaml", &format!("kind: TestStep\n---\n{OBJECT}"), applied),
        ("t/group/deep/00-assert.yaml", OBJECT, unread),
        ("t/00-errors.yaml", OBJECT, unread),
        ("t/one/01-error.yaml", OBJECT, applied),
        ("t/one/01-asserts.yaml", OBJECT, applied),
        ("t/one/01-assertion.yaml", OBJECT, applied),
        ("t/one/01-asert.yaml", OBJECT, applied),
        ("t/one/01-pod-assert.yaml", OBJECT, applied),
        ("t/one/01-assert/a.yaml", OBJECT, applied),
        (
            "t/one/01-assert.yaml",
            "kind: TestAssert\nmetadata: {commands: [command: a]}",
            "pass over `commands`",
        ),
        (
            "t/one/01-assert.yaml",
            "kind: TestAssert\ncollectors: [commands: [command: a]]",
            "pass over `commands`",
        ),
        ("t/one/01-assert.yaml", "kind: TestAssert\ncommands: [command: a && b]", "has no shell"),
        ("t/one/want/b.yml", OBJECT, dropped),
        ("t/one/want/more/b.yaml", OBJECT, dropped),
    ] {
        let ran = lint(name, text);
        assert!(ran.code == 2 && ran.stderr.contains(words), "{name}\n{ran:?}");
    }
    for name in
        "helper.yaml error-page.yaml files/00-pod.yaml 01-asset.yaml 01-fix-error.yaml assert-draft.yaml"
            .split(' ')
    {
        let ran = lint(&format!("t/one/{name}"), OBJECT);
        assert_eq!(ran.code, 0, "{name}\n{ran:?}");
    }
}

#[test]
fn suites_are_named_after_their_folders() {
    let folders = ["shop", "a/e2e", "b/e2e"];
    let files = folders
        .map(|it| [(format!("{it}/kuttl-test.yaml"), SUITE), (format!("{it}/t/one/0-a.yaml"), OBJECT)]);
    let files: Vec<(&str, &str)> =
        files.iter().flatten().map(|(name, text)| (name.as_str(), *text)).collect();
    let ran = Folder::with(&files).kubelore("list .");
    assert_eq!(ran.code, 0, "{ran:?}");
    for name in ["shop::one", "a.e2e::one", "b.e2e::one"] {
        assert!(ran.stdout.contains(name), "{name}\n{ran:?}");
    }
}
