//! `kubelore check --diff` and `--fix`, and the edits in reports.

mod shared;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::Folder;
use crate::check::{DB, WEB};

const URL: &str = "            - name: DATABASE_URL\n              value: postgres://$(DATABASE_HOST)/shop\n";
const HOST: &str = "            - name: DATABASE_HOST\n              value: db\n";

fn in_order(web: &str) -> String {
    web.replace(&format!("{URL}{HOST}"), &format!("{HOST}{URL}"))
}

fn recreated() -> String {
    DB.replace("  replicas: 1\n", "  replicas: 1\n  strategy:\n    type: Recreate\n")
}

/// A Pod with variables, each of which is a name and a value.
fn pod(name: &str, env: &[(&str, &str)]) -> Value {
    let env: Value = env.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
    let spec = json!({"containers": [{"name": "a", "image": "a:1", "env": env}]});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec})
}

impl Folder {
    fn edits(&self, line: &str) -> Vec<Value> {
        let report: Value =
            serde_json::from_str(&self.kubelore(&format!("check {line} --json -")).stdout).unwrap();
        report["findings"].as_array().unwrap().iter().map(|it| it["edit"].clone()).collect()
    }
}

#[test]
fn fix_makes_the_safe_edits_and_reports_what_is_left() {
    let folder = Folder::with(&[("db.yaml", DB), ("web.yaml", WEB)]);
    assert!(folder.kubelore("check .").stdout.contains("--fix mends 1, and 1 more with --unsafe-fixes"));
    let ran = folder.kubelore("check . --fix");
    assert_eq!((ran.code, ran.stderr.as_str()), (1, "mended 1 finding in 1 file\n"));
    assert_eq!(ran.stdout, folder.kubelore("check .").stdout);
    assert_eq!((folder.read("db.yaml"), folder.read("web.yaml")), (DB.into(), in_order(WEB)));

    folder.ok("check . --fix --unsafe-fixes");
    assert_eq!(folder.read("db.yaml"), recreated());
    assert_eq!(folder.kubelore("check . --fix --unsafe-fixes").stderr, "mended 0 findings in 0 files\n");
}

#[test]
fn git_applies_the_diff_and_gets_the_files_of_fix() {
    let chain = pod("chain", &[("A", "$(B)"), ("B", "$(C)"), ("C", "$(D)"), ("D", "d")]);
    let late = |name: &str| pod(name, &[("A", "$(B)"), ("B", "b")]);
    let list =
        json!({"apiVersion": "v1", "kind": "List", "items": [late("one"), pod("sound", &[]), late("two")]});
    let files = [
        (
            "sub/a b.yaml",
            format!(
                "\u{feff}{}",
                recreated().replace("  strategy:\n    type: Recreate\n", "").replace('\n', "\r\n")
            ),
        ),
        ("sub/\"é\".yaml", WEB[..WEB.find("\n          readinessProbe").unwrap()].to_owned()),
        ("sub/chain.json", format!("{chain:#}")),
        ("sub/list.json", list.to_string()),
    ];
    let files = files.each_ref().map(|(name, text)| (*name, text.as_str()));
    let [patched, fixed] = [(); 2].map(|()| Folder::with(&files));
    let ran = patched.shell("git init -q; cd sub; kubelore check . --diff --unsafe-fixes | git apply");
    assert!(ran.code == 0 && ran.stderr.contains("the patch mends 7 findings in 4 files"), "{ran:#?}");
    fixed.ok("check sub --fix --unsafe-fixes");
    for (name, old) in files {
        assert!(patched.read(name) == fixed.read(name) && fixed.read(name) != old, "{name}");
    }
    assert_eq!(fixed.read("sub/a b.yaml"), format!("\u{feff}{}", recreated().replace('\n', "\r\n")));
    assert!(fixed.read("sub/\"é\".yaml").ends_with("/shop"));
}

#[test]
fn a_patch_for_files_elsewhere_names_its_folder() {
    let folder = Folder::with(&[("a/web.yaml", WEB), ("b/.keep", "")]);
    let ran = folder.shell("cd b; kubelore check ../a --diff");
    assert!(
        ran.stdout.starts_with("--- a/a/web.yaml\n") && ran.stderr.contains("apply the patch in"),
        "{ran:#?}"
    );
    assert_eq!((ran.code, folder.read("a/web.yaml")), (1, WEB.into()));
}

#[test]
fn an_item_of_a_list_is_edited_alone_unless_it_shares_the_value() {
    let item = |name: &str| {
        format!("- {}\n", WEB.replace(": web", &format!(": {name}")).trim().replace('\n', "\n  "))
    };
    let list = format!("apiVersion: v1\nkind: List\nitems:\n{}# between\n{}", item("one"), item("two"));
    let folder = Folder::with(&[("list.yaml", &list)]);
    folder.ok("check list.yaml --fix");
    let deeper = |text: &str| format!("  {}\n", text.trim_end().replace('\n', "\n  "));
    assert_eq!(
        folder.read("list.yaml"),
        list.replace(&(deeper(URL) + &deeper(HOST)), &(deeper(HOST) + &deeper(URL)))
    );

    let shared =
        list.replacen("env:", "env: &env", 1) + "- {apiVersion: example.com/v1, kind: Job, spec: *env}\n";
    folder.write("list.yaml", shared);
    assert_eq!(folder.edits("list.yaml").iter().map(Value::is_null).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn only_what_is_reported_is_mended() {
    let silenced = format!("# kubelore: ignore env-order: the program expands it\n{WEB}");
    let folder =
        Folder::with(&[("known.yaml", WEB), ("silenced.yaml", &silenced.replace(": web", ": other"))]);
    folder.kubelore("check . --json .known.json");
    folder.write("new.yaml", WEB.replace(": web", ": new"));
    assert_eq!(folder.ok("check . --diff --unsafe-fixes --skip env-order"), "");
    let patch = folder.kubelore("check . --diff --unsafe-fixes --baseline .known.json").stdout;
    assert_eq!(patch.lines().filter(|it| it.starts_with("--- ")).collect::<Vec<_>>(), ["--- a/new.yaml"]);
    assert!(!patch.contains("timeoutSeconds"));
    assert!(
        folder.kubelore("check new.yaml --diff --unsafe-fixes --notes").stdout.contains("timeoutSeconds: 10")
    );
}

#[test]
fn a_file_keeps_its_mode_and_its_link_and_a_read_only_one_is_left() {
    let folder = Folder::with(&[("real/web.yaml", WEB), ("locked.yaml", &WEB.replace(": web", ": other"))]);
    symlink("real/web.yaml", folder.path("link.yaml")).unwrap();
    for (name, mode) in [("real/web.yaml", 0o750), ("locked.yaml", 0o444)] {
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    let ran = folder.kubelore("check link.yaml locked.yaml --fix");
    assert!(ran.code == 3 && ran.stderr.contains("locked.yaml: it is read-only"), "{ran:#?}");
    assert!(ran.stderr.contains("mended 1 finding in 1 file") && ran.stdout.contains("locked.yaml:17"));
    assert!(folder.path("link.yaml").is_symlink() && folder.read("real/web.yaml") == in_order(WEB));
    assert_eq!(fs::metadata(folder.path("real/web.yaml")).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read_dir(folder.path("real")).unwrap().count(), 1);
}

#[test]
fn a_line_that_moves_keeps_its_own_end() {
    let (url, host) = (URL.replace('\n', "\r\n"), HOST.replacen('\n', "\r\n", 1));
    let folder = Folder::with(&[("web.yaml", &WEB.replace(URL, &url).replace(HOST, &host))]);
    folder.kubelore("check --fix");
    assert_eq!(folder.read("web.yaml"), in_order(WEB).replace(URL, &url).replace(HOST, &host));
}

#[test]
fn standard_input_is_never_edited() {
    let folder = Folder::with(&[("web.yaml", WEB), ("-", WEB)]);
    for name in ["-", "/dev/stdin"] {
        let ran = folder.shell(&format!("kubelore check {name} --diff < web.yaml"));
        assert!(ran.stdout.is_empty() && ran.stderr.contains("env[1] to spec.template"), "{ran:#?}");
        assert_eq!(folder.shell(&format!("kubelore check {name} --fix < web.yaml")).code, 2);
    }
    assert_eq!((folder.read("web.yaml"), folder.read("-")), (WEB.into(), WEB.into()));
    folder.assert_refused("check web.yaml --diff --json -", "--diff takes standard output");
    folder.assert_refused("check web.yaml --diff --fix", "cannot be used with");
    folder.assert_refused("check web.yaml --unsafe-fixes", "--diff|--fix");
}

#[test]
fn a_safe_rule_is_unsafe_where_its_edit_raises_another_finding() {
    let spec = pod("", &[("A", "$(B)"), ("B", "b")])["spec"].clone();
    let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "a"}, "spec": {"template": {"spec": spec}}});
    let folder = Folder::with(&[("job.json", &job.to_string())]);
    assert_eq!(folder.edits("job.json")[0]["safety"], "unsafe");
    assert_eq!(folder.kubelore("check job.json --diff").stdout, "");
    folder.ok("check job.json --fix --unsafe-fixes");
}

#[test]
fn a_rule_of_ones_own_is_safe_only_if_it_says_so_and_harms_no_other_object() {
    let rule = |keys: &str| {
        let head = "detect: [{name: r, severity: error, kinds: Deployment, message: M, fix: F";
        format!("{head}, when: \"pod.metadata.labels.app == 'db'\", {keys}}}]")
    };
    let folder = Folder::with(&[("db.yaml", &recreated())]);
    let patch = "patch: {pod.metadata.labels.app: other}";
    folder.write("own.yaml", rule(&format!("{patch}, safety: safe")));
    assert_eq!(folder.edits("db.yaml --rules own.yaml")[0]["safety"], "unsafe");
    assert_eq!(folder.kubelore("check db.yaml --rules own.yaml --diff").stdout, "");

    folder.write("db.yaml", recreated().split("---").next().unwrap());
    assert_eq!(folder.edits("db.yaml --rules own.yaml")[0]["safety"], "safe");
    folder.write("own.yaml", rule(patch));
    assert_eq!(folder.edits("db.yaml --rules own.yaml")[0]["safety"], "unsafe");
    folder.write("own.yaml", rule("patch: {object.spec.paused: true}"));
    assert_eq!(folder.edits("db.yaml --rules own.yaml"), [Value::Null]);
    folder.write("own.yaml", rule("safety: safe"));
    folder.assert_refused("check db.yaml --rules own.yaml", "this needs `patch`");
}

#[test]
fn no_report_holds_a_value_of_the_users() {
    let mut pod = pod("a", &[("A", "CANARY$(B)"), ("B", "CANARY"), ("C", "CANARY${B}")]);
    pod["spec"]["containers"][0]["livenessProbe"] =
        json!({"exec": {"command": ["check", "CANARY", 7654321]}});
    pod["spec"]["containers"].as_array_mut().unwrap().push(json!({"name": "proxy", "args": ["CANARY"]}));
    let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "a"}, "spec": {"template": {"spec": pod["spec"]}}});
    let folder = Folder::with(&[("job.json", &format!("{job:#}"))]);
    let ran = folder.kubelore("check job.json --notes --json .a.json --sarif .a.sarif");
    let by_hand = folder.shell("kubelore check - --notes --diff < job.json").stderr;
    for text in [ran.stdout, by_hand, folder.read(".a.json"), folder.read(".a.sarif")] {
        assert!(
            text.contains("job-sidecar") && !text.contains("CANARY") && !text.contains("7654321"),
            "{text}"
        );
    }
    let changes = folder
        .edits("job.json --notes")
        .into_iter()
        .flat_map(|it| it["changes"].as_array().cloned())
        .flatten();
    let paths: Vec<String> = changes.map(|it| format!("{} {}", it["op"], it["path"])).collect();
    for end in ["env/0", "env/2/value", "startupProbe", "initContainers/0"] {
        assert!(paths.iter().any(|it| it.ends_with(&format!("{end}\""))), "{end}: {paths:?}");
    }
}

#[test]
fn the_reports_hold_the_edit_that_fix_makes() {
    let folder = Folder::with(&[("k8s/db.yaml", DB)]);
    let documented = crate::manual::blocks(include_str!("../../../docs/fixes.md"), "json").remove(0);
    assert_eq!(folder.edits("k8s"), [serde_json::from_str::<Value>(&documented).unwrap()]);

    let old = DB.replace("  replicas: 1\n", "  replicas: 1\n  strategy: {x: 😀, type: RollingUpdate}\n");
    folder.write("k8s/db.yaml", &old);
    // The second time, the first report is replaced.
    for _ in 0..2 {
        assert_eq!(folder.kubelore("check k8s --sarif a.sarif --json a.json").code, 1);
    }
    let sarif: Value = serde_json::from_str(&folder.read("a.sarif")).unwrap();
    let change = &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0];
    let mut units: Vec<u16> = old.encode_utf16().collect();
    for it in change["replacements"].as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|side| {
            let [line, column] = ["Line", "Column"]
                .map(|key| it["deletedRegion"][format!("{side}{key}")].as_u64().unwrap() as usize);
            old.split_inclusive('\n').take(line - 1).flat_map(str::encode_utf16).count() + column - 1
        });
        units.splice(start..end, it["insertedContent"]["text"].as_str().unwrap().encode_utf16());
    }
    folder.ok("check k8s --fix --unsafe-fixes");
    assert_eq!(change["artifactLocation"]["uri"], "k8s/db.yaml");
    assert_eq!(String::from_utf16(&units).unwrap(), folder.read("k8s/db.yaml"));
}

#[test]
fn a_base_is_edited_once_and_only_by_itself_if_all_who_read_it_have_the_finding() {
    let overlay = "resources: [../base]\n";
    let folder = Folder::with(&[
        ("base/web.yaml", WEB),
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("prod/kustomization.yaml", &format!("{overlay}namePrefix: prod-\n")),
        ("staging/kustomization.yaml", overlay),
    ]);
    assert_eq!(folder.edits(".").iter().map(|it| &it["safety"]).collect::<Vec<_>>(), ["safe"]);
    // Who else builds on the base is not known then.
    assert_eq!(folder.edits("prod")[0]["safety"], "unsafe");
    assert_eq!(folder.edits(". --environment prod")[0]["safety"], "unsafe");
    assert_eq!(folder.kubelore("check . --fix").stderr, "mended 1 finding in 1 file\n");
    assert_eq!(folder.read("base/web.yaml"), in_order(WEB));

    // Here the variable comes from `envFrom` first, and the edit would change its value.
    folder.write("base/web.yaml", WEB);
    let containers = "[{name: web, envFrom: [{configMapRef: {name: db}}]}]";
    let patch = format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web}}, spec: {{template: {{spec: {{containers: {containers}}}}}}}}}"
    );
    folder.write("staging/patch.yaml", patch);
    let generator = "configMapGenerator: [{name: db, literals: [DATABASE_HOST=other]}]";
    folder
        .write("staging/kustomization.yaml", format!("{overlay}patches: [path: patch.yaml]\n{generator}\n"));
    assert_eq!(folder.edits(".")[0]["safety"], "unsafe");
    assert_eq!(folder.kubelore("check . --diff").stdout, "");
}

#[test]
fn a_value_is_edited_in_the_patch_or_the_file_of_values_that_sets_it() {
    let web = in_order(WEB);
    let limit =
        |amount: &str| format!("          resources:\n            limits:\n              memory: {amount}\n");
    let head =
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  template:\n    spec:\n";
    let patch = format!("{head}      containers:\n        - name: web\n{}", limit("512m"));
    let template = format!("{WEB}{}", limit("{{ .Values.memory }}"));
    let folder = Folder::with(&[
        ("base/web.yaml", &format!("{web}{}", limit("1Gi"))),
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("prod/kustomization.yaml", "resources: [../base]\npatches: [path: memory.yaml]\n"),
        ("prod/memory.yaml", &patch),
        ("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
        ("chart/values.yaml", "# The most that it may take.\nmemory: \"256m\"\n"),
        ("chart/templates/web.yaml", &template),
    ]);
    let ran = folder.kubelore("check . --diff --unsafe-fixes");
    assert!(
        ran.stderr.contains("by hand: chart/templates/web.yaml") && !ran.stdout.contains("templates"),
        "{ran:#?}"
    );
    assert_eq!(folder.kubelore("check . --fix --unsafe-fixes").code, 1);
    assert_eq!(folder.read("prod/memory.yaml"), patch.replace("512m", "512Mi"));
    assert_eq!(folder.read("chart/values.yaml"), "# The most that it may take.\nmemory: \"256Mi\"\n");
    assert!(
        folder.read("base/web.yaml").ends_with("1Gi\n")
            && folder.read("chart/templates/web.yaml") == template
    );
}
