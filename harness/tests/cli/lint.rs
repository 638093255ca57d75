//! `kubelore lint`, and how files are found.

use crate::{Folder, SCENARIO};

#[test]
fn every_mistake_in_every_file_is_shown_in_one_go() {
    let folder = Folder::with(&[
        ("a.yaml", &SCENARIO.replace("title", "titel").replace("two", "one")),
        ("my specs/b.yml", &SCENARIO.replacen("expect: ns", "kubectl: apply -f pdo.yaml, expect: nss", 1)),
        ("my specs/pod.yaml", "apiVersion: v1\nkind: Pod\n"),
        ("z.yaml", SCENARIO),
    ]);
    let ran = folder.kubelore("lint");
    assert_eq!((ran.code, ran.stdout.as_str()), (2, ""));
    insta::assert_snapshot!(ran.stderr);
}

#[test]
fn other_yaml_beside_scenarios_is_passed_over() {
    let folder = Folder::with(&[
        ("a.yaml", SCENARIO),
        ("deep/er/b.YML", SCENARIO),
        ("pods.yaml", "apiVersion: v1\nkind: Pod\n---\napiVersion: v1\nkind: Pod\n"),
        ("holder.yaml", "apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: |\n    cases: []\n"),
        ("chart.yaml", "{{- if .Values.on }}\napiVersion: v1\nkind: {{ .Kind }}\n{{- end }}\n"),
        ("kustomization.yaml", "resources: [pods.yaml]\n"),
        ("patch.yaml", "- {op: remove, path: /spec}\n"),
        ("values.yaml", "logging:\n  format: json\n"),
        ("large.yaml", &format!("apiVersion: v1\n{}", "# padding\n".repeat(200_000))),
        (".github/test.yml", "cases: ["),
        ("target/CACHEDIR.TAG", ""),
        ("target/package/a.yaml", SCENARIO),
    ]);
    std::os::unix::fs::symlink("..", folder.path("deep/loop")).unwrap();
    assert_eq!(folder.ok("lint"), "ok: 2 scenarios, 4 cases\n");
    folder.assert_refused("lint pods.yaml", "a Kubernetes manifest");
}

#[test]
fn a_charts_values_are_no_scenario_but_a_scenario_in_a_chart_is() {
    let folder = Folder::with(&[
        ("chart/Chart.yaml", "apiVersion: v2\nname: shop\n"),
        ("chart/values.yaml", ""),
        ("chart/ci/small.yaml", "title: Shop\nformat: 1\n"),
        ("chart/templates/empty.yaml", ""),
        ("chart/lore/a.yaml", SCENARIO),
        ("values-prod.yaml", "title: Shop\ncases: [upper]\n"),
    ]);
    assert_eq!(folder.ok("lint"), "ok: 1 scenario, 2 cases\n");
}

#[test]
fn a_path_is_not_judged_by_a_default_that_the_environment_replaces() {
    let step = SCENARIO.replace("expect", "kubectl: 'apply -f ${{ file }}', expect");
    let folder =
        Folder::with(&[("a.yaml", &format!("{step}vars: {{file: no.yaml}}\nvars-from-env: {{file: FILE}}"))]);
    folder.ok("lint");
}

#[test]
fn a_doubt_is_a_mistake_and_a_file_of_format_1_still_opens() {
    let doubtful = SCENARIO.replacen("''", "1", 1);
    let folder =
        Folder::with(&[("a.yaml", &doubtful.replace("format: 2", "format: 1")), ("b.yaml", &doubtful)]);
    for command in ["list a.yaml", "show a.yaml"] {
        let ran = folder.kubelore(command);
        assert!(ran.code == 0 && ran.stdout.contains("one") && ran.stdout.contains("two"), "{ran:?}");
    }
    folder.assert_refused("lint a.yaml", "never equal");
    folder.assert_refused("lint b.yaml", "never equal");
}

#[test]
fn a_broken_scenario_is_never_passed_over() {
    let utf16 = format!("\u{feff}{SCENARIO}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        String::new(),
        "format: 1\n".to_owned(),
        SCENARIO.replace('}', ""),
        SCENARIO.replace("format", "fromat").replace("title", "titel").replace("cases", "csaes"),
        format!("apiVersion: v1\nkind: Pod\n---\n{SCENARIO}"),
        r#"{"format": 1, "cases": []}"#.to_owned(),
        format!("{}{SCENARIO}", "# padding\n".repeat(200_000)),
    ];
    for content in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let folder = Folder::with(&[("a.yaml", SCENARIO)]);
        folder.write("b.yaml", content);
        folder.assert_refused("lint", "b.yaml:");
    }
}

#[test]
fn a_manifest_saved_on_windows_is_searched_like_any_other() {
    let step = r#"{kubectl: apply -f -, stdin-file: m/pod.yaml, replace: {"v1\nkind": a}}, expect"#;
    let folder = Folder::with(&[
        ("a.yaml", &SCENARIO.replace("expect", step)),
        ("m/pod.yaml", "\u{feff}apiVersion: v1\r\nkind: Pod\r\n"),
    ]);
    assert_eq!(folder.ok("lint"), "ok: 1 scenario, 2 cases\n");
}

#[test]
fn a_target_that_names_nothing_is_refused_with_the_nearest() {
    let folder = Folder::with(&[("mine.yaml", SCENARIO), ("other/mine.yaml", SCENARIO), ("none/a.txt", "")]);
    for (targets, words) in [
        ("rollout-staus", "did you mean `rollout-status`?"),
        ("rollout-status::returns-erly", "did you mean `returns-early`?"),
        ("mine", "did you mean `mine.yaml`?"),
        ("mien.yaml", "did you mean `mine.yaml`?"),
        ("mine.yaml::", "the cases are one, two"),
        ("none", "no scenario in none"),
        ("mine.yaml other", "two scenarios are named `mine`"),
    ] {
        folder.assert_refused(&format!("lint {targets}"), words);
    }
}

#[test]
fn a_mistake_in_a_library_shows_both_places() {
    let scenario = "format: 2\ntitle: A\nimport: [lib/b.yaml]\nvars: {size: 2}\ncases: [{name: a, steps: [call: check]}]\n";
    let check = "procedures: {check: [expect: size == 2]}\n";
    let lint =
        |library: &str| Folder::with(&[("a.yaml", scenario), ("lib/b.yaml", library)]).kubelore("lint");
    assert_eq!(lint(&format!("\u{feff}{}", check.replace('\n', "\r\n"))).stdout, "ok: 1 scenario, 1 case\n");
    let doubling = (0..40).map(|n| format!("p{n}: [call: p{0}, call: p{0}], ", n + 1)).collect::<String>();
    for (library, parts) in [
        (check.replace("size ==", "sise =="), ["--> lib/b.yaml:1:30", "called from a.yaml:5:33"]),
        (check.replace("2", "'2'"), ["--> lib/b.yaml:1:", "called from a.yaml:5:33"]),
        (format!("{check}wacth: {{}}"), ["did you mean `watch`?", "read from a.yaml:3:10"]),
        (format!("{check}import: b.yaml"), ["lib/b.yaml -> lib/b.yaml", "read from a.yaml:3:10"]),
        (
            format!("{check}vars: {{size: 1}}\nbefore-all: [call: check]"),
            ["runs once for all", "--> a.yaml:4:8"],
        ),
        (
            format!("procedures: {{{doubling}p40: [sleep: 1s], check: [call: p0]}}"),
            ["than the limit of", "lib/b.yaml"],
        ),
    ] {
        let ran = lint(&library);
        assert!(
            ran.code == 2 && parts.iter().all(|part| ran.stderr.contains(part)),
            "{library}\n{}",
            ran.stderr
        );
    }
}

#[test]
fn what_a_kuttl_test_would_lose_is_refused_in_its_own_file() {
    const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
    for (name, text, words) in [
        ("01-assert.yaml", "kind: TestAssert\nassertAll: [celExpr: 'true']", "t/one/01-assert.yaml:2"),
        ("01-a.yaml", "kind: TestStep\nkubeconfig: other", "does not have this setting"),
        ("01-a.yaml", "kind: TestStep\nassert: [absent.yaml]", "no such file: absent.yaml"),
        ("01-a.yaml", "kind: TestStep\napply: [01-a.yaml]", "a TestStep has no meaning here"),
        ("01-a.yaml", "kind: TestStep\ncomands: []", "did you mean `commands`?"),
        ("01-a.yaml", "kind: TestAssert\ntimeout: 5", "belongs in an assert file"),
        ("01-assert.yml", MAP, "t/one/01-assert.yml is named like a step"),
        ("01-a.gotmpl.yaml", MAP, "Go template"),
    ] {
        let path = format!("t/one/{name}");
        let files =
            [("a.yaml", "format: 2\ntitle: A\nkuttl: t\n"), ("t/one/00-assert.yaml", MAP), (&path, text)];
        Folder::with(&files[..2]).ok("lint");
        let ran = Folder::with(&files).kubelore("lint");
        assert!(ran.code == 2 && ran.stderr.contains(words), "{text}\n{ran:?}");
    }
    let ran = Folder::with(&[("a.yaml", "format: 2\ntitle: A\nkuttl: t\n"), ("t/00-assert.yaml", MAP)])
        .kubelore("lint");
    assert!(ran.stderr.contains("no KUTTL test in t"), "{ran:?}");
}
