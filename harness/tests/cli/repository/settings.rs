//! `kubelore.toml`, what is left out, and what is silenced.

use super::{MILLIBYTES, SOUND, shop};
use crate::Folder;
use crate::manual::blocks;

const OLD_FLOW: &str =
    "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: a}}";
const REMOVED: &str = "removed-api-version/not-served";

#[test]
fn the_manuals_file_declares_environments() {
    let token = "{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, \
        metadata: {name: a, annotations: {kubernetes.io/service-account.name: deployer}}}";
    let rule = "detect: [{name: r, severity: error, kinds: ConfigMap, when: object.metadata.name == 'queue', message: M, fix: F}]";
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, \
        spec: {group: example.com, names: {kind: Queue}, versions: [name: v1]}}";
    let asking = format!(
        r#"{{{{ if .Capabilities.APIVersions.Has "example.com/v1/Queue" }}}}{}{{{{ end }}}}"#,
        SOUND.replace("sound", "queue").replace("{apiV", " {apiV").replace("}}", "} }")
    );
    let folder = Folder::with(&[
        ("kubelore.toml", &blocks(include_str!("../../../../docs/repositories.md"), "toml").remove(0)),
        ("charts/shop/values-prod.yaml", "memory: 256m"),
        ("charts/shop/templates/queue.yaml", &asking),
        ("k8s/prod/a.yaml", &format!("{OLD_FLOW}\n---\n{token}")),
        ("k8s/staging/a.yaml", &format!("{OLD_FLOW}\n---\n{token}")),
        ("examples/a.yaml", "apiVersion: {{ a }}: ["),
        ("policy/rules.yaml", rule),
        ("vendor/crds/a.yaml", crd),
    ]);
    folder.with_chart("charts/shop");
    let prod = [(MILLIBYTES, "prod"), ("policy/r", "prod")];
    let staging =
        [(REMOVED, "staging"), ("service-account-token/no-account", "staging"), ("policy/r", "staging")];
    folder.report("").has(1, &[&prod[..], &staging].concat());
    folder.report_of("cd k8s/staging; kubelore check --environment prod").has(1, &prod);
    folder.report("-e prod --k8s 1.33 --set memory=1Gi --skip policy").has(1, &[(REMOVED, "prod")]);
    assert_eq!(folder.report(".").code, 1);
    folder.assert_refused("check -e prdo", "did you mean `prod`");
    folder.write("k8s/prod/shop.yaml", shop("2Gi"));
    let report = folder.report("");
    assert!(
        report.code == 2 && report.stderr.contains("`prod` has two different Deployment shop"),
        "{}",
        report.stderr
    );
}

#[test]
fn flags_and_variables_win_over_the_file_and_its_mistakes_are_named() {
    let folder = Folder::with(&[("a.yaml", OLD_FLOW), ("b.yaml", &shop("256m"))]);
    folder.write("kubelore.toml", "\u{feff}k8s = '1.31'\r\nseverity = { memory-in-millibytes = 'note' }\r\n");
    folder.report("").has(0, &[]);
    folder.report_of("KUBELORE_K8S=1.30,1.32 kubelore check").has(1, &[(REMOVED, ".")]);
    folder.report_of("KUBELORE_K8S=1.32 kubelore check --k8s 1.30").has(0, &[]);
    for (text, words) in [
        ("\nexlude = []", "kubelore.toml:2: unknown field `exlude`"),
        ("k8s = 1.30", "in quotes"),
        ("skip = ['env-odrer']", "did you mean `env-order`"),
        ("severity = { nothing = 'note' }", "no rule `nothing`"),
        ("exclude = ['[a']", "cannot exclude"),
        ("[environment.a]\npaths = ['.']\nexists = ['db']", "Secret/NAME"),
    ] {
        folder.write("kubelore.toml", text);
        folder.assert_refused("check", words);
    }
    folder.write("kubelore.toml", "");
    let ran = folder.shell("KUBELORE_JOBS=many kubelore check --prove");
    assert!(ran.code == 2 && ran.stderr.contains("KUBELORE_JOBS"), "{ran:?}");
}

#[test]
fn what_is_excluded_or_ignored_by_git_is_left_out_unless_it_is_named() {
    let folder = Folder::with(&[
        ("k8s/a.yaml", SOUND),
        ("k8s/out/b.yaml", &shop("256m")),
        ("k8s/t.yaml", &shop("{{ a }}")),
    ]);
    let refused = folder.report("");
    assert!(refused.code == 2 && refused.stderr.contains("`exclude` in kubelore.toml"), "{}", refused.stderr);
    folder.report("--exclude t.yaml --exclude ./k8s/out").has(0, &[]);
    folder.write("kubelore.toml", "exclude = ['k8s/t.*']");
    folder.write(".gitignore", "out/");
    folder.git("git init -q");
    folder.report_of("cd k8s; kubelore check").has(0, &[]);
    folder.report("k8s/out").has(1, &[(MILLIBYTES, "k8s/out/b.yaml")]);
    assert_eq!(folder.report("k8s/t.yaml").code, 2);
    folder.git("git add --force k8s/out");
    folder.report("").has(0, &[]).passes_over(&["k8s/out/b.yaml: it is committed"]);
    folder.write(".gitignore", "k8s/out/*");
    folder.report("k8s/out --exclude 'k8s/out/**'").has(1, &[(MILLIBYTES, "k8s/out/b.yaml")]);
}

#[test]
fn a_baseline_survives_a_rename_and_another_folder_and_tells_what_is_stale() {
    let folder =
        Folder::with(&[("k8s/prod/shop.yaml", &shop("256m")), ("k8s/staging/shop.yaml", &shop("1Gi"))]);
    folder.kubelore("check --json known.json");
    let known = |line: &str, code: i32, count: usize, is_stale: bool| {
        let report = folder.report_of(line);
        let told = (report.code, report.list("known").len(), report.stderr.contains("is stale"));
        assert_eq!(told, (code, count, is_stale), "{line}: {:#}", report.json);
    };
    known("cd k8s/prod; kubelore check --baseline ../../known.json", 0, 1, false);
    known("kubelore check k8s/staging --baseline known.json", 0, 0, false);
    folder.write("k8s/staging/shop.yaml", shop("512m"));
    known("cd k8s/staging; kubelore check --baseline ../../known.json", 1, 0, false);
    folder.write("k8s/staging/shop.yaml", shop("1Gi"));
    known(
        "mv k8s/prod k8s/live; mv k8s/live/shop.yaml k8s/live/all.yaml; kubelore check --baseline known.json",
        0,
        1,
        false,
    );
    known("rm -r k8s/live; kubelore check --baseline known.json", 0, 0, true);
    folder.write("k8s/prod/shop.yaml", shop("1Gi"));
    known("kubelore check --baseline known.json", 0, 0, true);
}

#[test]
fn a_baseline_of_the_first_release_names_the_base_and_each_overlay() {
    let entry = |name: &str| {
        serde_json::json!({"scenario": "memory-in-millibytes", "rule": "limit", "severity": "error", "file": "base/shop.yaml",
            "line": 18, "object": {"kind": "Deployment", "namespace": null, "name": name}, "container": "shop", "message": "", "fix": ""})
    };
    let known =
        serde_json::json!({"format": 1, "objects": 2, "findings": [entry("a-shop"), entry("b-shop")]});
    let folder = Folder::with(&[
        ("base/kustomization.yaml", "resources: [shop.yaml]"),
        ("base/shop.yaml", &shop("256m")),
        ("a/kustomization.yaml", "{resources: [../base], namePrefix: a-}"),
        ("b/kustomization.yaml", "{resources: [../base], namePrefix: b-, patches: [path: more.yaml]}"),
        ("b/more.yaml", &shop("512m")),
        ("known.json", &known.to_string()),
    ]);
    assert_eq!(folder.report("--baseline known.json").has(0, &[]).stderr, "");
}

#[test]
fn an_ignore_that_silences_nothing_is_reported() {
    let ignoring = |names: &str, memory: &str| format!("# kubelore: ignore {names}: why\n{}", shop(memory));
    let folder = Folder::with(&[
        ("used/a.yaml", &ignoring("memory-in-millibytes, immutable-selector", "256m")),
        ("stale/a.yaml", &ignoring("memory-in-millibytes", "1Gi")),
    ]);
    let notice =
        "notice: stale/a.yaml:1: the ignore of `memory-in-millibytes` is stale: it silences nothing\n";
    assert_eq!(folder.report("").has(0, &[]).stderr, notice);
    assert_eq!(folder.report("--skip memory-in-millibytes").stderr, "");

    let comment = "# kubelore: ignore memory-in-millibytes: why";
    folder.with_chart("c").write("c/values-used.yaml", format!("{comment}\nmemory: 256m"));
    folder.write("c/values-stale.yaml", format!("{comment}\nmemory: 2Gi"));
    folder.write(
        "c/release.yaml",
        super::gitops::object("HelmRelease", "a", "chartRef: {kind: OCIRepository, name: a}") + comment,
    );
    assert_eq!(folder.report("c").has(0, &[]).stderr, notice.replace("stale/a.yaml", "c/values-stale.yaml"));
}

#[test]
fn a_known_finding_that_spreads_to_another_environment_is_new() {
    let folder = Folder::with(&[
        ("base/kustomization.yaml", "resources: [shop.yaml]"),
        ("base/shop.yaml", &shop("256m")),
        ("prod/kustomization.yaml", "{resources: [../base], patches: [path: more.yaml]}"),
        ("prod/more.yaml", &shop("1Gi")),
    ]);
    folder.kubelore("check --json known.json");
    folder.write("new/kustomization.yaml", "resources: [../base]");
    folder.report("--baseline known.json").has(0, &[]);
    folder.write("prod/more.yaml", shop("1Gi").replace("              memory: 1Gi", "              cpu: 1"));
    let report = folder.report("--baseline known.json");
    assert_eq!(report.has(1, &["base", "new", "prod"].map(|it| (MILLIBYTES, it))).stderr, "");
    folder.report_of("cd prod; kubelore check --baseline ../known.json").has(1, &[(MILLIBYTES, ".")]);
    folder.report_of("cd base; kubelore check --baseline ../known.json").has(0, &[]);
}

#[test]
fn a_known_finding_does_not_move_into_an_environment_that_was_without_it() {
    let folder = Folder::with(&[("dev/shop.yaml", &shop("256m")), ("prod/shop.yaml", &shop("1Gi"))]);
    folder.kubelore("check --json known.json");
    folder.report_of("mv dev test; kubelore check --baseline known.json").has(0, &[]);
    let report = folder.report_of("mv test/shop.yaml prod; kubelore check --baseline known.json");
    report.has(1, &[(MILLIBYTES, "prod/shop.yaml")]);
}

#[test]
fn an_ignore_above_a_separator_is_the_next_objects_after_an_empty_line() {
    let (first, second) = (shop("256m"), shop("256m").replace("shop", "other"));
    for (gap, left) in [("", "other"), ("\n", "shop")] {
        let text = format!("{first}{gap}# kubelore: ignore memory-in-millibytes: why\n---\n{second}");
        let report = Folder::with(&[("a.yaml", &text)]).report("");
        assert_eq!(report.has(1, &[(MILLIBYTES, "a.yaml")]).json["findings"][0]["object"]["name"], left);
    }
}

#[test]
fn a_kustomization_or_a_chart_can_be_excluded_by_its_own_file() {
    let application = super::gitops::object("Application", "all", "source: {path: .}");
    let folder = Folder::with(&[
        ("kustomization.yaml", "{resources: [gone.yaml], patches: [path: patch.yaml]}"),
        ("patch.yaml", &shop("128m")),
        ("apps/all.yaml", &application),
        ("apps/shop.yaml", &shop("256m")),
    ]);
    folder.with_chart("c").write("c/templates/broken.yaml", "{{");
    assert_eq!(folder.report("").code, 2);
    folder.write("kubelore.toml", "exclude = ['/kustomization.yaml', 'c/Chart.yaml']");
    folder
        .report("")
        .has(1, &[(MILLIBYTES, "apps")])
        .passes_over(&["Application all: kustomize cannot build"]);
}
