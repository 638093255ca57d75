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
        ("list kuttl-test.yaml", "kuttl-test"),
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
fn a_second_setting_of_one_number_is_refused_where_claims_would_be_lost() {
    for (name, text, words) in [
        ("t/one/01-a.yaml", "kind: TestStep\n---\nkind: TestStep", "a second TestStep"),
        (
            "t/one/01-assert.yaml",
            "kind: TestAssert\ncommands: [script: a]\n---\nkind: TestAssert",
            "only the last",
        ),
    ] {
        let ran =
            Folder::with(&[("a.yaml", "format: 2\ntitle: A\nkuttl: t\n"), (name, text)]).kubelore("lint");
        assert!(ran.code == 2 && ran.stderr.contains(words), "{text}\n{ran:?}");
    }
}
