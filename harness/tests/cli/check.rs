//! `kubelore check`, without a cluster.

use std::process::Command;

use serde_json::Value;

use crate::manual::blocks;
use crate::{Folder, Ran};

pub const DB: &str = include_str!("../../../examples/k8s/db.yaml");
pub const WEB: &str = include_str!("../../../examples/k8s/web.yaml");
const SURGE: &str = "rwo-rolling-update";

fn mended() -> String {
    DB.replace("  replicas: 1\n", "  replicas: 1\n  strategy: {type: Recreate}\n")
}

impl Folder {
    /// The exit code, and each finding as `SCENARIO FILE:LINE`.
    #[track_caller]
    pub fn check(&self, line: &str) -> (i32, Vec<String>) {
        let Ran { code, stdout, stderr } = self.kubelore(&format!("check {line} --json -"));
        let report: Value = serde_json::from_str(&stdout).expect(&stderr);
        let describe =
            |it: &Value| format!("{} {}:{}", it["scenario"], it["file"], it["line"]).replace('"', "");
        (code, report["findings"].as_array().unwrap().iter().map(describe).collect())
    }

    #[track_caller]
    fn finds(&self, line: &str, code: i32, wanted: &[&str]) {
        assert_eq!(self.check(line), (code, wanted.iter().map(|it| it.to_string()).collect()), "{line}");
    }

    /// With the program first on the PATH.
    pub fn shell(&self, script: &str) -> Ran {
        let script = format!("PATH=${{0%/*}}:$PATH; {script}");
        self.finish(Command::new("sh").args(["-ec", &script, env!("CARGO_BIN_EXE_kubelore")]))
    }
}

#[test]
fn the_readme_shows_real_output() {
    let block = blocks(include_str!("../../../README.md"), "console").remove(0);
    let (command, shown) = block.split_once('\n').unwrap();
    let folder = Folder::with(&[("examples/k8s/db.yaml", DB), ("examples/k8s/web.yaml", WEB)]);
    let ran = folder.kubelore(command.strip_prefix("$ kubelore ").unwrap());
    assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.as_str()), (1, shown, ""));
}

#[test]
fn exit_codes_tell_findings_from_bad_input() {
    let folder = Folder::with(&[
        ("bad/db.yaml", DB),
        ("good/db.yaml", &mended()),
        ("good/values.yaml", "{{ not a manifest"),
        ("good/.hidden/db.yaml", DB),
        ("broken/a.yaml", "apiVersion: v1\nkind: [\n"),
        ("none/empty.yaml", "---\n"),
    ]);
    let found = ["rwo-rolling-update bad/db.yaml:6"];
    folder.finds("./bad bad/db.yaml", 1, &found);
    folder.finds("bad --fail-on error", 0, &found);
    folder.finds("bad --skip rwo-rolling-update/surge", 0, &[]);
    folder.finds("good", 0, &[]);
    folder.finds("broken bad missing.yaml", 2, &found);
    for (line, words) in [
        ("broken", "broken/a.yaml:2: bad YAML"),
        ("none", "no Kubernetes object"),
        ("good --set a=b", "for a Helm chart"),
    ] {
        let ran = folder.kubelore(&format!("check {line}"));
        assert!(ran.code == 2 && ran.stderr.contains(words), "{ran:?}");
    }
    folder.assert_refused("check bad --skip rwo-roling-update", "did you mean");
    folder.assert_refused("check bad --json bad/db.yaml", "is no JSON report");
    folder.assert_refused("check bad --from 1.34 --k8s 1.30", "older");
    folder.assert_refused("check bad --prove --provider existing", "never runs on a cluster of yours");
    assert_eq!(folder.read("bad/db.yaml"), DB);

    folder.write("utf-16/a.yaml", [0xff, 0xfe, b'a', 0]);
    assert!(folder.kubelore("check utf-16").stderr.contains("line 1 is not UTF-8"));
    assert!(folder.shell("kubelore check - < /dev/zero").stderr.contains("limit of 64 MiB"));
    assert!(folder.shell("kubelore check - < bad/db.yaml").stdout.starts_with("-:6: warning: Deployment db"));
}

#[test]
fn a_finding_is_silenced_with_a_reason_or_by_a_baseline() {
    let annotated = |text: &str| {
        DB.replacen("  name: db\n", &format!("  name: db\n  annotations: {{kubelore/ignore: '{text}'}}\n"), 1)
    };
    let folder = Folder::with(&[
        ("comment.yaml", &format!("# kubelore: ignore {SURGE}: we have one node\n{DB}")),
        ("annotation.yaml", &annotated(&format!("env-order, {SURGE}/surge: we have one node"))),
        ("no-reason.yaml", &annotated(SURGE)),
        ("k8s/db.yaml", DB),
    ]);
    for file in ["comment.yaml", "annotation.yaml"] {
        assert!(folder.ok(&format!("check {file}")).contains("no findings; 1 silenced"));
    }
    folder.finds("no-reason.yaml", 2, &["rwo-rolling-update no-reason.yaml:7"]);

    folder.kubelore("check k8s --json known.json");
    folder.write("k8s/db.yaml", format!("# The lines move.\n{DB}"));
    assert!(folder.ok("check k8s --baseline known.json").contains("1 in the baseline"));
    folder.write("k8s/web.yaml", WEB);
    folder.finds("k8s --baseline known.json", 1, &["env-order k8s/web.yaml:17"]);
    folder.assert_refused("check k8s --baseline k8s/db.yaml", "cannot read the baseline");
}

#[test]
fn a_chart_is_rendered_by_helm_and_named_by_its_template() {
    let template = DB.replace("  replicas: 1\n", "  strategy: {type: {{ .Values.strategy }} }\n");
    let folder = Folder::with(&[
        ("charts/my db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}"),
        ("charts/my db/values.yaml", "strategy: RollingUpdate"),
        ("charts/my db/templates/db.yaml", &template),
        ("safe.yaml", "strategy: Recreate"),
    ]);
    let found = ["rwo-rolling-update charts/my db/values.yaml:1"];
    folder.finds("charts", 1, &found);
    folder.finds("charts --values safe.yaml", 0, &[]);
    let in_template = ["rwo-rolling-update charts/my db/templates/db.yaml:7"];
    folder.finds(
        "'charts/my db/Chart.yaml' --values safe.yaml --set strategy=RollingUpdate",
        1,
        &in_template,
    );
    assert!(
        folder
            .shell("helm template charts/* | kubelore check -")
            .stdout
            .starts_with("db/templates/db.yaml: warning")
    );
    let refused = folder.kubelore("check charts --values missing.yaml --set password=hunter2");
    assert!(
        refused.code == 2 && refused.stderr.contains("missing.yaml") && !refused.stderr.contains("hunter2"),
        "{refused:?}"
    );
    let served = r#"{{ if not (.Capabilities.APIVersions.Has "apiregistration.k8s.io/v1") }}{{ fail "old" }}{{ end }}"#;
    folder.write("charts/my db/templates/api.yaml", served);
    folder.finds("charts", 1, &found);
    let without = folder.shell("PATH=${0%/*} kubelore check charts");
    assert!(without.code == 3 && without.stderr.contains("helm is not on the PATH"), "{without:?}");
}

#[test]
fn a_kustomization_is_built_and_its_findings_lead_to_the_base() {
    let patch =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {strategy: {type: Recreate}}}";
    let folder = Folder::with(&[
        ("k8s/base/kustomization.yaml", "resources: [db.yaml]"),
        ("k8s/base/db.yaml", DB),
        ("k8s/dev/kustomization.yaml", "{resources: [../base], namePrefix: dev-}"),
        ("k8s/prod/kustomization.yaml", "{resources: [../base], patches: [path: recreate.yaml]}"),
        ("k8s/prod/recreate.yaml", patch),
    ]);
    folder.finds("k8s", 1, &["rwo-rolling-update k8s/base/db.yaml:6"]);
    folder.finds("k8s/prod", 0, &[]);
    folder.write("k8s/base/db.yaml", format!("# kubelore: ignore {SURGE}: we have one node\n{DB}"));
    folder.finds("k8s/dev", 0, &[]);
    folder.write("k8s/dev/kustomization.yaml", "resources: [gone.yaml]");
    assert_eq!(folder.check("k8s/dev").0, 2);
}

#[test]
fn a_change_is_judged_against_a_folder_or_a_commit() {
    let before = mended().replace("replicas: 1", "replicas: 5");
    let folder = Folder::with(&[("k8s/db.yaml", &before), ("old/db.yaml", &before)]);
    let commit = "git init -q; git add k8s; git -c user.name=a -c user.email=a@example.com commit -qm a";
    assert_eq!(folder.shell(commit).code, 0);
    folder.write("k8s/db.yaml", before.replace("  replicas: 5\n", ""));
    folder.finds("k8s", 0, &[]);
    for flag in ["--against old", "--since HEAD"] {
        folder.finds(&format!("k8s {flag}"), 1, &["replicas-removed k8s/db.yaml:6"]);
    }
    assert_eq!(folder.shell("git status --short").stdout, " M k8s/db.yaml\n?? old/\n");
    assert!(folder.kubelore("check k8s --since nowhere").stderr.contains("no commit `nowhere`"));
}

#[test]
fn an_upgrade_shows_only_what_it_changes() {
    let old = "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: a}}";
    let folder = Folder::with(&[("db.yaml", DB), ("flow.yaml", old)]);
    folder.finds(". --from 1.29 --k8s 1.34", 1, &["removed-api-version flow.yaml:1"]);
    folder.finds(". --from 1.29 --k8s 1.31", 0, &[]);
    folder.finds(". --from 1.32", 0, &[]);
}

#[test]
fn a_users_rule_runs_beside_the_built_in_ones() {
    let example = blocks(include_str!("../../../docs/rules.md"), "yaml").remove(1);
    let pinned = DB.replace("      containers:", "      nodeSelector: {pool: old}\n      containers:");
    let folder = Folder::with(&[("old-pool.yaml", &example), ("k8s/db.yaml", &pinned)]);
    assert_eq!(folder.ok("lint old-pool.yaml"), "ok: 1 scenario, 2 cases, 1 rule\n");
    folder.finds(
        "k8s --rules old-pool.yaml",
        1,
        &["rwo-rolling-update k8s/db.yaml:6", "old-pool k8s/db.yaml:14"],
    );
    folder.write("old-pool.yaml", example.replace("== 'old'", "== 'new'"));
    folder.assert_refused("check k8s --rules old-pool.yaml", "does not fire");
}

#[test]
fn users_text_stays_text_in_every_format() {
    let name = r#""<img src=x>\e[31m`[a](b)""#;
    let folder = Folder::with(&[("a b#.yaml", &DB.replace("ame: db", &format!("ame: {name}")))]);
    let ran = folder.kubelore("check . --sarif out.sarif --junit out.xml --markdown out.md");
    assert!(ran.code == 1 && !ran.stdout.contains('\x1b'), "{ran:?}");

    let sarif: Value = serde_json::from_str(&folder.read("out.sarif")).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
        (&"a%20b%23.yaml".into(), &6.into())
    );
    assert_eq!(result["ruleId"], sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"]);
    let junit = folder.read("out.xml");
    assert!(
        junit.contains(r#"failures="1""#) && !junit.contains("<img") && !junit.contains('\x1b'),
        "{junit}"
    );
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, pulldown_cmark::Parser::new(&folder.read("out.md")));
    assert!(page.contains("&lt;img") && !page.contains("<img") && !page.contains("<a "), "{page}");
}

#[test]
fn sarif_doubles_braces_and_its_fingerprints_outlast_an_edit() {
    let late =
        WEB.replace("          env:\n", "          env:\n            - {name: A, value: $(DATABASE_HOST)}\n");
    let folder = Folder::with(&[("db.yaml", DB), ("web.yaml", &late)]);
    let results = || {
        let sarif: Value = serde_json::from_str(&folder.kubelore("check . --sarif -").stdout).unwrap();
        sarif["runs"][0]["results"].as_array().unwrap().clone()
    };
    let fingerprints = || -> Vec<String> {
        let hash =
            |it: &Value| it["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap().to_owned();
        results().iter().map(hash).collect()
    };
    let message = results()[0]["message"]["text"].to_string();
    assert!(message.contains("{{type: Recreate}}"), "{message}");
    let before = fingerprints();
    assert!(before.len() == 3 && before[0] != before[1] && before[1] != before[2], "{before:?}");
    folder.write("web.yaml", format!("# The lines move.\n{}", late.replace("/shop\n", "/store\n")));
    assert_eq!(fingerprints(), before);
}
