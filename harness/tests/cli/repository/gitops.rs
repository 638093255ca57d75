//! What Flux and Argo CD deploy from this repository.

use super::{BUDGET, MILLIBYTES, NO_ROOM, SOUND, shop};
use crate::Folder;

pub fn object(kind: &str, name: &str, spec: &str) -> String {
    let version = match kind {
        "Kustomization" => "kustomize.toolkit.fluxcd.io/v1",
        "HelmRelease" => "helm.toolkit.fluxcd.io/v2",
        "Application" | "ApplicationSet" => "argoproj.io/v1alpha1",
        "ArtifactGenerator" => "source.extensions.fluxcd.io/v1beta1",
        _ => "source.toolkit.fluxcd.io/v1",
    };
    format!("---\n{{apiVersion: {version}, kind: {kind}, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n")
}

const OWN: &str = "sourceRef: {kind: GitRepository, name: flux-system}";
const PATCH: &str = "{target: {kind: Deployment}, patch: '- {op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 256m}'}";

pub fn release(name: &str, more: &str) -> String {
    object("HelmRelease", name, &format!("chart: {{spec: {{chart: ./charts/shop, {OWN}}}}}, {more}"))
}

#[test]
fn a_flux_kustomization_is_built_with_its_patches_and_variables() {
    let sync = |name: &str, more: &str| object("Kustomization", name, &format!("{OWN}, {more}"));
    let variables = |size: &str| {
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: settings}}, data: {{SIZE: {size}}}}}")
    };
    let from = |name: &str| {
        format!("path: ./apps/sized, postBuild: {{substituteFrom: [{{kind: ConfigMap, name: {name}}}]}}")
    };
    let copy = "{from: '@a/apps/**', to: '@artifact/own/'}";
    let prod = [
        sync("flux-system", "path: ./clusters/prod"),
        sync("patched", &format!("path: ./apps/plain, targetNamespace: shop, patches: [{PATCH}]")),
        sync("sized", &from("settings")),
        object(
            "ArtifactGenerator",
            "all",
            &format!(
                "sources: [{{alias: a, kind: GitRepository, name: flux-system}}], artifacts: [{{name: apps, copy: [{copy}]}}]"
            ),
        ),
        object(
            "Kustomization",
            "copied",
            &format!(
                "path: ./own/plain, sourceRef: {{kind: ExternalArtifact, name: apps}}, patches: [{PATCH}]"
            ),
        ),
        sync("open", &from("elsewhere")),
        object("GitRepository", "theirs", "url: 'https://me:hunter/2@example.com/a/theirs'"),
        object(
            "Kustomization",
            "foreign",
            "path: ./apps/plain, sourceRef: {kind: GitRepository, name: theirs}",
        ),
    ];
    let folder = Folder::with(&[
        ("apps/plain/deep/shop.yaml", &shop("1Gi")),
        ("apps/plain/draft.yaml", &shop("2Gi")),
        (".sourceignore", "draft.yaml"),
        ("apps/sized/kustomization.yaml", "resources: [shop.yaml]"),
        ("apps/sized/shop.yaml", &shop("${SIZE}")),
        ("clusters/prod/apps.yaml", &prod.concat()),
        ("clusters/prod/settings.yaml", &variables("256m")),
        ("clusters/staging/apps.yaml", &sync("sized", &from("settings"))),
        ("clusters/staging/settings.yaml", &variables("1Gi")),
    ]);
    folder.git("git init -q; git remote add origin git@example.com:a/ours.git");
    let report = folder.report("");
    report.has(
        1,
        &["Kustomization patched", "Kustomization copied", "Kustomization sized of clusters/prod"]
            .map(|it| (MILLIBYTES, it)),
    );
    report.passes_over(&["${SIZE} in apps/sized", "foreign: its source is https://example.com/a/theirs"]);
    folder.report("clusters/staging --strict").has(0, &[]);
}

#[test]
fn a_helm_release_gets_its_values_in_the_order_of_flux() {
    let from = |kind: &str, more: &str| format!("valuesFrom: [{{kind: {kind}, name: sizes, {more}}}]");
    let all = [
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: sizes}, data: {values.yaml: 'memory: 256m'}}\n---\n".into(),
        "{apiVersion: v1, kind: Secret, metadata: {name: sizes}, stringData: {one: 73129m, sealed: 'ENC[AES256_GCM,data:a]'}}\n".into(),
        release("inline", "values: {memory: 256m}"),
        release("mapped", &from("ConfigMap", "")),
        release("overridden", &format!("{}, values: {{memory: 1Gi}}", from("ConfigMap", ""))),
        release("secret", &from("Secret", "valuesKey: one, targetPath: memory")),
        release("sealed", &from("Secret", "valuesKey: sealed")),
        release("patched", &format!("postRenderers: [kustomize: {{patches: [{PATCH}]}}]")),
    ];
    let folder = Folder::with(&[("apps/all.yaml", &all.concat())]);
    let report = folder.with_chart("charts/shop").report("");
    let wanted = ["HelmRelease inline", "HelmRelease mapped", "HelmRelease secret", "HelmRelease patched"];
    report.has(1, &wanted.map(|it| (MILLIBYTES, it))).passes_over(&["some values of HelmRelease sealed"]);
    assert!(
        !report.json.to_string().contains("73129") && !folder.kubelore("check").stdout.contains("73129"),
        "{:#}",
        report.json
    );
}

#[test]
fn a_release_is_judged_as_its_overlay_makes_it_with_what_is_beside_it() {
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}}";
    let patch = "{target: {kind: HelmRelease}, patch: '- {op: add, path: /spec/values/label, value: LABEL}'}";
    let overlay = |label: &str| {
        format!("{{namespace: shop, resources: [../base], patches: [{}]}}", patch.replace("LABEL", label))
    };
    let folder = Folder::with(&[
        ("base/kustomization.yaml", "resources: [release.yaml]"),
        ("base/release.yaml", &release("shop", "values: {}")),
        ("prod/kustomization.yaml", &overlay("a")),
        ("staging/kustomization.yaml", &overlay("a")),
    ]);
    folder.with_chart("charts/shop").write(
        "charts/shop/templates/shop.yaml",
        shop("1Gi").replace("app: shop", "app: {{ .Values.label }} "),
    );
    folder.git("git init -q; git add .; git commit -qm a");
    folder.write("staging/kustomization.yaml", overlay("b"));
    folder
        .report("--since HEAD")
        .has(1, &[("immutable-selector/changed", "HelmRelease shop/shop of staging")]);
    folder.write("staging/namespace.yaml", namespace);
    folder.write("staging/kustomization.yaml", overlay("a").replace("../base", "../base, namespace.yaml"));
    folder.report("").has(1, &[("pod-security-no-pods/violation", "HelmRelease shop/shop of staging")]);
}

#[test]
fn an_application_is_rendered_from_each_sort_of_source() {
    let source = |more: &str| format!("{{repoURL: 'https://example.com/a/ours.git', {more}}}");
    let application =
        |name: &str, more: &str| object("Application", name, &format!("source: {}", source(more)));
    let chart = |name: &str, helm: &str| application(name, &format!("path: charts/shop, helm: {{{helm}}}"));
    let two = [source("path: charts/shop, helm: {valueFiles: [$own/sizes/small.yaml]}"), source("ref: own")]
        .join(", ");
    let all = [
        chart("object", "values: 'memory: 1Gi', valuesObject: {memory: 256m}"),
        chart("text", "values: 'memory: 256m'"),
        chart("file", "valueFiles: [../../sizes/small.yaml, gone.yaml], ignoreMissingValueFiles: true"),
        chart("small", "valueFiles: [/sizes/$ARGOCD_APP_NAME.yaml]"),
        chart("set", "valueFiles: [/sizes/small.yaml], parameters: [{name: memory, value: 1Gi}]"),
        object("Application", "two", &format!("sources: [{two}]")),
        application(
            "built",
            &format!("path: built, kustomize: {{images: ['shop=other:2'], patches: [{PATCH}]}}"),
        ),
        application("shallow", "path: plain"),
        application("deep", "path: plain, directory: {recurse: true}"),
        application("plugin", "path: plain, plugin: {}"),
        object("Application", "foreign", "source: {repoURL: 'https://example.com/a/theirs', path: plain}"),
        object("ApplicationSet", "many", "template: {}"),
    ];
    let folder = Folder::with(&[
        ("root.yaml", &application("root", "path: apps")),
        ("apps/all.yaml", &all.concat()),
        ("sizes/small.yaml", "memory: 256m"),
        ("built/kustomization.yaml", "resources: [shop.yaml]"),
        ("built/shop.yaml", &shop("1Gi")),
        ("plain/a.yaml", SOUND),
        ("built/.argocd-source.yaml", "kustomize: {}"),
        ("plain/deep/shop.yaml", &shop("256m")),
    ]);
    folder.with_chart("charts/shop").git("git init -q; git remote add origin https://example.com/fork/ours");
    let wanted =
        ["object", "small", "text", "file", "two", "built", "deep"].map(|it| format!("Application {it}"));
    let report = folder.report("root.yaml");
    report.has(1, &wanted.each_ref().map(|it| (MILLIBYTES, it.as_str()))).passes_over(&[
        "a plugin",
        ".argocd-source.yaml",
        "a/theirs",
        "generators",
    ]);
}

#[test]
fn each_cluster_has_its_own_variables_and_a_declared_one_meets_itself() {
    let sync = |name: &str, more: &str| object("Kustomization", name, &format!("{OWN}, {more}"));
    let apps = sync(
        "apps",
        "path: ./apps, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars, optional: true}]}",
    );
    let cluster = |name: &str| format!("{apps}{}", sync("config", &format!("path: ./config/{name}")));
    let variables = |size: &str| {
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: vars}}, data: {{SIZE: {size}}}}}")
    };
    let budget = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 2, selector: {matchLabels: {app: shop}}}}";
    let folder = Folder::with(&[
        ("apps/shop.yaml", &shop("${SIZE:=1Gi}")),
        ("clusters/dev/all.yaml", &apps),
        ("clusters/prod/all.yaml", &cluster("prod")),
        ("clusters/staging/all.yaml", &cluster("staging")),
        ("config/prod/vars.yaml", &variables("1Gi")),
        ("config/staging/vars.yaml", &variables("256m")),
    ]);
    folder
        .report("")
        .has(1, &[(MILLIBYTES, "Kustomization apps of clusters/staging")])
        .passes_over(&["${SIZE}"]);
    folder.write("config/prod/budget.yaml", budget);
    folder.write("kubelore.toml", "environment.prod.paths = ['clusters/prod']");
    folder.report("").has(1, &[("pdb-blocks-drain/no-room", "prod: Kustomization config")]);
}

#[test]
fn no_part_of_a_secret_is_shown_and_a_baseline_still_knows_the_finding() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: vars}, stringData: {A: canary0123456789, B: memory}}";
    let sync = object(
        "Kustomization",
        "a",
        &format!("{OWN}, path: ./apps, postBuild: {{substituteFrom: [{{kind: Secret, name: vars}}]}}"),
    );
    let named = shop("256m").replace("  name: shop\nspec", "  name: x-${A:0:12}\nspec");
    let folder =
        Folder::with(&[("cluster/a.yaml", &format!("{secret}\n{sync}")), ("apps/shop.yaml", &named)]);
    let printed = folder.kubelore("check cluster --json known.json").stdout + &folder.read("known.json");
    assert!(
        printed.contains("Deployment x-[hidden] ")
            && printed.contains("memory limit")
            && !printed.contains("canary"),
        "{printed}"
    );
    assert_eq!(folder.report("cluster --baseline known.json").has(0, &[]).stderr, "");
}

#[test]
fn of_two_objects_with_one_name_only_argo_cd_drops_the_first() {
    let application = object("Application", "shop", "source: {path: charts/shop}");
    let folder = Folder::with(&[("all.yaml", &(release("shop", "") + &application))]);
    folder.with_chart("charts/shop").write("charts/shop/templates/first.yaml", shop("256m"));
    folder.report("all.yaml").has(1, &[(MILLIBYTES, "HelmRelease shop")]);
}

#[test]
fn a_target_path_takes_a_list_as_set_does() {
    let sizes = "{apiVersion: v1, kind: ConfigMap, metadata: {name: sizes}, data: {all: '{1Gi,256m}'}}\n";
    let from = "valuesFrom: [{kind: ConfigMap, name: sizes, valuesKey: all, targetPath: sizes}]";
    let folder = Folder::with(&[("all.yaml", &format!("{sizes}{}", release("shop", from)))]);
    folder
        .with_chart("charts/shop")
        .write("charts/shop/templates/shop.yaml", shop("{{ last .Values.sizes }}"));
    folder.report("all.yaml").has(1, &[(MILLIBYTES, "HelmRelease shop")]);
}

#[test]
fn what_is_beside_a_release_meets_its_objects() {
    let folder = Folder::with(&[("apps/release.yaml", &release("shop", "")), ("apps/budget.yaml", BUDGET)]);
    folder.with_chart("charts/shop").report("").has(1, &[(NO_ROOM, "apps")]);
    folder.write("other/big.yaml", shop("1Gi").replace("  name: shop\nspec", "  name: big\nspec"));
    folder.report("").has(1, &[(NO_ROOM, ".")]);
    folder.write("apps/kustomization.yaml", "resources: [release.yaml, budget.yaml]");
    folder.write("cluster.yaml", object("Kustomization", "apps", &format!("{OWN}, path: apps")));
    folder.report("cluster.yaml").has(1, &[(NO_ROOM, "Kustomization apps")]);
}

#[test]
fn a_layer_of_values_need_not_render_by_itself() {
    let layers = "source: {path: c, helm: {valueFiles: [values-common.yaml, values-prod.yaml]}}";
    let folder = Folder::with(&[("c/values-common.yaml", "memory: 1Gi"), ("c/values-prod.yaml", "a: b")]);
    folder.with_chart("c").write("c/values.yaml", "");
    folder.write("c/templates/shop.yaml", shop(r#"{{ required "give it" .Values.memory }}"#));
    assert_eq!(folder.report("").code, 2);
    folder.write("app.yaml", object("Application", "shop", layers));
    folder.report("").has(0, &[]).passes_over(&["c with its own values", "c/values-prod.yaml by itself"]);
}
