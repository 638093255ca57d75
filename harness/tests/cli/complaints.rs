//! An error of helm or kustomize names its cause, and none of the user's values.

use crate::Folder;

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n";

#[track_caller]
fn assert_cleared(folder: &Folder, flags: &str, cause: &str) {
    let ran = folder.kubelore(&format!("check app {flags} --json -"));
    let printed = format!("{}{}", ran.stdout, ran.stderr).to_lowercase();
    // The value, a part of it, its base64 and its bytes.
    let leaks =
        ["quokk", "jazz", "cXVva2th", "113 117"].iter().any(|it| printed.contains(&it.to_lowercase()));
    assert!(ran.code == 2 && ran.stderr.contains(cause) && !leaks, "{cause}: {}", ran.stderr);
}

#[test]
fn an_error_of_kustomize_is_cleared() {
    let generator = |source: &str| format!("secretGenerator: [{{name: db, {source}}}]");
    let resource = "resources: [a.yaml]\n";
    for (kustomization, file, cause) in [
        (generator("literals: [a=quokkajazz, oops]"), Vec::new(), "expected key=value"),
        (generator("literals: [quokkajazz]"), Vec::new(), "invalid literal source"),
        (generator("envs: [a.yaml]"), b"A=quokkajazz\xff\n".into(), "invalid utf8"),
        (resource.into(), format!("{SECRET}stringData: {{a: *quokkajazz}}").into(), "unknown anchor"),
        (resource.into(), format!("{SECRET}stringData: {{a: !!int quokkajazz}}").into(), "cannot decode"),
        (
            resource.into(),
            "{apiVersion: v1, metadata: {name: a, annotations: {a: quokkajazz}}}".into(),
            "missing kind",
        ),
        (
            format!("{resource}patches: [patch: 'stringData: {{a: quokkajazz}}']"),
            SECRET.into(),
            "unable to parse",
        ),
        (
            format!(
                "{resource}patches: [patch: '{{apiVersion: v1, kind: Secret, metadata: {{name: mysql}}, data: {{a: mysql}}}}']"
            ),
            SECRET.into(),
            "Secret.v1.[noGrp]/mysql",
        ),
        ("resources: [gone.yaml]".into(), Vec::new(), "gone.yaml: no such file"),
    ] {
        let folder = Folder::with(&[("app/kustomization.yaml", "resources: [../base]")]);
        folder.write("base/kustomization.yaml", kustomization);
        folder.write("base/a.yaml", file);
        assert_cleared(&folder, "", cause);
    }
}

#[test]
fn an_error_of_helm_is_cleared() {
    let folder = Folder::with(&[
        ("app/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}"),
        ("app/values.yaml", "{name: shop, mode: required}"),
        ("prod.yaml", "password: quokkajazz"),
        ("broken.yaml", "password: *quokkajazz"),
    ]);
    for (template, cause) in [
        (
            r#"{{ fail (printf "%s is too weak" .Values.password) }}"#,
            "(shop/templates/a.yaml:1:3): [hidden] is too weak",
        ),
        (r#"{{ fail (printf "not %s" (.Values.password | trunc 5 | upper)) }}"#, "not [hidden]"),
        (r#"{{ required "a token is required" .Values.token }}"#, "a token is required"),
        ("{{ range .Values.password }}{{ end }}", "can't iterate over"),
        ("a: *{{ .Values.password }}", "unknown anchor"),
        ("{{ .Values.password | b64enc | mustToDate \"2006\" }}", "error calling mustToDate"),
        (
            "{{ .Values.password | substr 1 10 | mustToDate \"2006\" }}",
            "parsing time \"[hidden]\" as \"2006\"",
        ),
    ] {
        folder.write("app/templates/a.yaml", template);
        for flags in ["--set password=quokkajazz", "--values prod.yaml"] {
            assert_cleared(&folder, flags, cause);
        }
    }
    assert_cleared(&folder, "--set password=quokka,jazz", "has no value");
    assert_cleared(&folder, "--values broken.yaml", "unknown anchor");
    folder.write("app/values.schema.json", r#"{"properties": {"password": {"pattern": "^[0-9]+$"}}}"#);
    assert_cleared(&folder, "--values prod.yaml", "does not match pattern");
}
