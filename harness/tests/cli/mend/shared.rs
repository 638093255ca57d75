//! Edits of what others read too: overlays, environments, variables, and the lines of a Secret.

use serde_json::{Value, json};

use super::{HOST, URL, pod};
use crate::Folder;
use crate::check::{DB, WEB};

const SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
const OVERLAY: &str = "resources: [../base]\n";

fn confined(profile: &str) -> Value {
    let mut pod = pod("a", &[]);
    pod["metadata"]["annotations"] = json!({SECCOMP: profile});
    pod
}

fn late() -> Value {
    pod("a", &[("A", "$(B)"), ("B", "b")])
}

fn based_on(object: &Value) -> Folder {
    Folder::with(&[
        ("base/a.yaml", &format!("{object:#}")),
        ("base/kustomization.yaml", "resources: [a.yaml]\n"),
    ])
}

fn flux(name: &str, post_build: Value) -> String {
    let source = json!({"kind": "GitRepository", "name": "flux-system"});
    let spec = json!({"path": "./base", "sourceRef": source, "postBuild": post_build});
    let version = "kustomize.toolkit.fluxcd.io/v1";
    json!({"apiVersion": version, "kind": "Kustomization", "metadata": {"name": name}, "spec": spec})
        .to_string()
}

impl Folder {
    #[track_caller]
    fn assert_unsafe(&self, line: &str) {
        let edits = self.edits(line);
        assert!(!edits.is_empty() && edits.iter().all(|it| it["safety"] == "unsafe"), "{line}: {edits:?}");
        assert_eq!(self.kubelore(&format!("check {line} --diff")).stdout, "", "{line}");
    }

    #[track_caller]
    fn assert_safe(&self, line: &str) {
        assert_eq!(self.edits(line)[0]["safety"], "safe", "{line}");
        assert_ne!(self.kubelore(&format!("check {line} --diff")).stdout, "", "{line}");
    }

    /// Returns standard error.
    #[track_caller]
    fn assert_by_hand(&self) -> String {
        let (edits, ran) = (self.edits("."), self.kubelore("check . --diff --unsafe-fixes"));
        assert!(!edits.is_empty() && edits.iter().all(Value::is_null), "{edits:?}");
        assert!(ran.stdout.is_empty() && ran.stderr.matches("by hand:").count() == edits.len(), "{ran:#?}");
        ran.stderr
    }
}

#[test]
fn a_shared_edit_is_safe_only_if_all_want_the_same() {
    let folder = based_on(&confined("runtime/default"));
    folder.write("prod/kustomization.yaml", format!("{OVERLAY}patches: [path: p.yaml]\n"));
    let patch = |profile: &str, spec: Value| {
        let mut patch = confined(profile);
        patch["spec"] = spec;
        folder.write("prod/p.yaml", format!("{patch:#}"));
    };
    patch("runtime/default", json!({}));
    folder.assert_safe(".");
    patch("localhost/strict.json", json!({}));
    folder.assert_by_hand();
    // This map would be merged with the base's new one.
    patch("localhost/strict.json", json!({"securityContext": {"runAsUser": 1}}));
    folder.kubelore("check . --fix");
    assert!(!folder.read("base/a.yaml").contains("RuntimeDefault"));
}

#[test]
fn a_shared_edit_is_unsafe_if_the_finding_is_silenced_for_one() {
    let folder = based_on(&late());
    let silence = "commonAnnotations: {kubelore/ignore: 'env-order: it is meant'}\n";
    folder.write("prod/kustomization.yaml", format!("{OVERLAY}{silence}"));
    folder.assert_unsafe(".");
}

#[test]
fn an_edit_is_unsafe_if_what_was_not_judged_builds_on_the_file() {
    let folder = based_on(&late());
    folder.assert_safe("base");
    folder.write("prod/kustomization.yaml", OVERLAY);
    folder.assert_safe(".");
    for line in ["base", "base/a.yaml", ". --exclude prod", ". -e base"] {
        folder.assert_unsafe(line);
    }
    assert_eq!(folder.shell("git init -q; cd base; kubelore check --diff").stdout, "");
    folder.write(
        "kubelore.toml",
        "[environment.dev]\npaths = ['base']\n[environment.prod]\npaths = ['prod']\n",
    );
    folder.assert_safe("");
    folder.assert_unsafe("-e dev");

    let folder = based_on(&late());
    folder.write("clusters/prod.yaml", flux("prod", json!({})));
    folder.assert_safe(".");
    folder.assert_unsafe("base");

    let folder = Folder::with(&[("common/web.yaml", WEB), ("prod/.keep", "")]);
    folder.write("kubelore.toml", "[environment.prod]\npaths = ['common', 'prod']\n");
    folder.assert_safe("");
    folder.assert_unsafe(".");
    folder.assert_unsafe("common");
}

#[test]
fn what_a_variable_gave_is_not_written_into_a_file() {
    let variables = json!({"substitute": {"PROFILE": "runtime/default"}});
    let folder = based_on(&confined("${PROFILE}"));
    folder.write("dev.yaml", flux("dev", variables));
    folder.assert_by_hand();

    let mut patch = confined("${PROFILE}");
    patch["spec"] = json!({});
    folder.write("base/a.yaml", format!("{:#}", pod("a", &[])));
    folder.write("base/p.yaml", patch.to_string());
    folder.write("base/kustomization.yaml", "resources: [a.yaml]\npatches: [path: p.yaml]\n");
    folder.assert_by_hand();

    let template = |object: Value| {
        let parameters = json!([{"name": "PROFILE", "value": "runtime/default"}]);
        let template =
            json!({"apiVersion": "v1", "kind": "Template", "parameters": parameters, "objects": [object]});
        Folder::with(&[("template.json", &format!("{template:#}"))])
    };
    template(confined("${PROFILE}")).assert_by_hand();
    template(pod("a", &[("A", "$(B)"), ("B", "${PROFILE}")])).assert_safe(".");
}

#[test]
fn what_a_secret_gave_to_a_variable_is_mended_by_hand_and_not_shown() {
    let mut object = confined("localhost/${PROFILE}");
    object["spec"]["containers"][0]["resources"] = json!({"limits": {"memory": "${MEMORY}"}});
    let folder = based_on(&object);
    folder.write("dev.yaml", flux("dev", json!({"substituteFrom": [{"kind": "Secret", "name": "s"}]})));
    let data = "{PROFILE: CANARY, MEMORY: 77777m}";
    folder.write(
        "s.yaml",
        format!("{{apiVersion: v1, kind: Secret, metadata: {{name: s}}, stringData: {data}}}"),
    );
    let said = folder.assert_by_hand();
    assert!(said.contains("limits.memory") && !said.contains("CANARY") && !said.contains("77777"), "{said}");
}

#[test]
fn a_block_scalar_at_the_very_end_gets_no_line_feed_and_loses_none() {
    let head = &WEB[..WEB.find(URL).unwrap()];
    let block = |item: &str| item.replace("value: ", "value: |\n                ");
    for env in [format!("{URL}{}", block(HOST)), format!("{}{HOST}", block(URL))] {
        Folder::with(&[("web.yaml", &format!("{head}{env}"))]).assert_safe(".");
        Folder::with(&[("web.yaml", format!("{head}{env}").trim_end())]).assert_by_hand();
        Folder::with(&[("web.yaml", format!("{head}{env}").replace('|', "|-").trim_end())]).assert_safe(".");
    }
}

#[test]
fn a_finding_that_stays_in_one_environment_is_not_counted_as_mended() {
    let folder = based_on(&confined("runtime/default"));
    let patch = json!([{"op": "add", "path": "/spec/securityContext", "value": {"runAsUser": 1}}]);
    folder.write("dev/kustomization.yaml", OVERLAY);
    folder.write(
        "prod/kustomization.yaml",
        format!("{OVERLAY}patches: [{{target: {{kind: Pod}}, patch: '{patch}'}}]"),
    );
    for flag in ["--diff", "--fix"] {
        let said = folder.kubelore(&format!("check . {flag} --unsafe-fixes")).stderr;
        assert!(said.contains(" 0 findings in 1 file") && said.contains("by hand: base/a.yaml"), "{said}");
    }
}

#[test]
fn no_line_of_a_patch_holds_a_secrets_value() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"a": "CANARY"}});
    let list = |gap: &str| {
        let text = format!(r#"{{"apiVersion": "v1", "kind": "List", "items": [{},{gap}{secret}]}}"#, late());
        Folder::with(&[("list.json", &text)])
    };
    list("").assert_by_hand();
    list("\n").assert_by_hand();
    let patch = list("\n\n").kubelore("check . --diff").stdout;
    assert!(!patch.is_empty() && !patch.contains("CANARY"), "{patch}");
}

#[test]
fn an_edit_is_unsafe_if_a_kustomization_reads_the_field() {
    let copy = |from: &str| {
        let target = "{select: {kind: Pod}, fieldPaths: [spec.hostname], options: {create: true}}";
        format!("replacements: [{{source: {{kind: Pod, fieldPath: '{from}'}}, targets: [{target}]}}]")
    };
    let test = "[{op: test, path: /spec/containers/0/env/1/name, value: B}]";
    let folder = based_on(&late());
    folder.write("prod/test.yaml", test);
    for reading in [
        copy("spec.containers.[name=a].env.1.value"),
        format!("patches: [{{target: {{kind: Pod}}, patch: '{test}'}}]"),
        "patches: [{target: {kind: Pod}, path: test.yaml}]".into(),
    ] {
        folder.write("prod/kustomization.yaml", format!("{OVERLAY}{reading}"));
        folder.assert_unsafe(".");
    }
    folder.write("prod/kustomization.yaml", format!("{OVERLAY}{}", copy("spec.containers.0.name")));
    folder.assert_safe(".");
}

#[test]
fn an_edit_is_unsafe_if_argo_cd_builds_on_the_file_in_a_way_that_is_not_judged() {
    let set = |generator: Value| {
        let spec = json!({"generators": [generator], "template": {"spec": {"source": {"path": "{{path}}"}}}});
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": {"name": "a"}, "spec": spec})
    };
    let of = |path: &str| json!({"git": {"directories": [{"path": path}]}});
    let folder = based_on(&late());
    for generator in [of("base"), of("*"), json!({"list": {}})] {
        folder.write("set.yaml", set(generator).to_string());
        folder.assert_unsafe(".");
    }
    folder.write("set.yaml", set(of("apps/*")).to_string());
    folder.assert_safe(".");
    folder.write("base/.argocd-source.yaml", "kustomize: {}");
    folder.assert_unsafe(".");
}

#[test]
fn a_template_and_a_file_of_sops_are_never_edited() {
    let sealed = "sops: {mac: 'ENC[AES256_GCM,data:a]'}\n";
    Folder::with(&[("web.yaml", &format!("{WEB}{sealed}"))]).assert_by_hand();
    let folder = Folder::with(&[("Chart.yaml", "name: a"), ("templates/web.yaml", WEB)]);
    assert_eq!(folder.edits("templates/web.yaml"), [Value::Null]);
}

#[test]
fn an_item_that_an_overlay_has_moved_is_mended_there_too() {
    let spread = |key: &str| json!({"maxSkew": 1, "topologyKey": format!("topology.kubernetes.io/{key}")});
    let mut object = pod("a", &[]);
    object["spec"]["topologySpreadConstraints"] = json!([spread("hostname")]);
    let folder = based_on(&object);
    let patch = json!([{"op": "add", "path": "/spec/topologySpreadConstraints/0", "value": spread("zone")}]);
    folder.write(
        "prod/kustomization.yaml",
        format!("{OVERLAY}patches: [{{target: {{kind: Pod}}, patch: '{patch}'}}]"),
    );
    assert_eq!(folder.kubelore("check . --fix").stderr, "mended 1 finding in 1 file\n");
}

#[test]
fn no_line_of_a_patch_holds_what_a_secret_is_made_from() {
    let literal = "secretGenerator:\n- name: s\n  literals:\n  - a=CANARY\n";
    let generating = |gap: &str| {
        let kustomization =
            format!("resources: [db.yaml]\n{literal}{gap}replicas: [{{name: db, count: 2}}]\n");
        Folder::with(&[("db.yaml", DB), ("kustomization.yaml", &kustomization)])
    };
    let valued = |key: &str, gap: &str| {
        let mut object = late();
        object["spec"]["containers"][0]["env"] = "ENV".into();
        let secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: 'db://{{ .Values.word }}@db'}}";
        Folder::with(&[
            ("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}"),
            ("templates/a.yaml", &format!("{object:#}").replace("\"ENV\"", "{{ toJson .Values.env }}")),
            ("templates/b.yaml", secret),
            (
                "values.yaml",
                &format!("env: [{{name: A, value: $(B)}}, {{name: B, value: b}}]\n{gap}{key}: CANARY\n"),
            ),
        ])
    };
    for gap in ["", "\n"] {
        for folder in [generating(gap), valued("word", gap), valued("password", gap)] {
            let patch = folder.kubelore("check . --diff --unsafe-fixes").stdout;
            assert!(!patch.contains("CANARY") && (gap.is_empty() || patch.contains("@@")), "{patch}");
        }
    }
}

#[test]
fn a_secret_that_cannot_be_parsed_is_kept_out_of_a_patch_too() {
    let head = &WEB[..WEB.find(URL).unwrap()];
    let secret = "---\nstringData: {a: CANARY}\napiVersion: v1\nkind: Secret\nmetadata: [\n";
    let folder = Folder::with(&[("web.yaml", &format!("{head}{URL}{HOST}{secret}"))]);
    let patch = folder.kubelore("check --diff").stdout;
    assert!(patch.contains("@@") && !patch.contains("CANARY"), "{patch}");
}
