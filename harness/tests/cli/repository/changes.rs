//! Which earlier object `--since` and `--against` compare with.

use super::{CHART, SOUND, shop};
use crate::Folder;

const CHANGED: &str = "immutable-selector/changed";

fn labelled(label: &str) -> String {
    shop("1Gi").replace("app: shop", &format!("app: {label}"))
}

#[test]
fn each_environment_is_compared_with_its_own_past() {
    let folder =
        Folder::with(&[("prod/shop.yaml", &labelled("prod")), ("staging/shop.yaml", &labelled("staging"))]);
    folder.git("git init -qb main");
    folder.report("--since HEAD").has(0, &[]).passes_over(&[]);
    folder.git("git add .; git commit -qm a; cp -r . ../$(basename $PWD).old; mv ../$(basename $PWD).old .old; echo .old > .gitignore");
    folder.report("--since HEAD~1").has(0, &[]);
    folder.write("canary/shop.yaml", labelled("canary"));
    for line in ["staging prod canary --since HEAD", "--since HEAD", ". --against .old"] {
        folder.report(line).has(0, &[]).passes_over(&[]);
    }
    folder.write("staging/shop.yaml", labelled("prod"));
    for line in ["--since HEAD", "staging --since HEAD", ". --against .old", "staging --against .old"] {
        let name = if line.starts_with("staging") { "staging/shop.yaml" } else { "staging" };
        folder.report(line).has(1, &[(CHANGED, name)]);
    }
}

#[test]
fn the_past_is_the_merge_base_and_follows_a_rename() {
    let folder = Folder::with(&[
        ("k8s/shop.yaml", &labelled("a")),
        ("other/shop.yaml", &shop("2Gi")),
        ("a.yaml", SOUND),
    ]);
    folder.git("git init -qb main; git add .; git commit -qm a; git branch work");
    folder.write("k8s/shop.yaml", labelled("b"));
    folder.git("git commit -qam b; git checkout -q work");
    folder.report("--since main").has(0, &[]);
    folder.write("k8s/shop.yaml", labelled("c"));
    for script in ["mv k8s deploy", "git add .", "git mv deploy/shop.yaml deploy/all.yaml; git commit -qm c"]
    {
        folder.git(script);
        let report = folder.report("deploy --since main");
        assert_eq!(
            (report.code, &report.json["findings"][0]["scenario"]),
            (1, &"immutable-selector".into()),
            "{script}"
        );
    }
}

#[test]
fn an_earlier_chart_has_its_own_values_and_is_lent_its_dependencies() {
    let top = CHART.replace(
        "name: shop",
        "name: top, dependencies: [{name: shop, version: 1.0.0, repository: 'https://example.com'}]",
    );
    let folder = Folder::with(&[
        (".gitignore", "charts/"),
        ("deploy/top/Chart.yaml", &top),
        ("deploy/top/values.yaml", "shop: {label: a}"),
        ("deploy/top/values-prod.yaml", "shop: {label: prod}"),
        ("deploy/top/charts/shop/Chart.yaml", CHART),
        ("deploy/top/charts/shop/templates/a.yaml", &labelled("{{ .Values.label }} ")),
    ]);
    folder.git("git init -q; git add .; git commit -qm a");
    folder.write("deploy/top/values-new.yaml", "shop: {label: new}");
    folder.write("deploy/top/values-prod.yaml", "shop: {label: a}");
    folder.report("deploy --since HEAD").has(1, &[(CHANGED, "deploy/top/values-prod.yaml")]).passes_over(&[]);
    folder.write("deploy/top/Chart.yaml", top.replace("version: 1.0.0, repo", "version: 2.0.0, repo"));
    folder.write("deploy/top/charts/shop/Chart.yaml", CHART.replace("1.0.0", "2.0.0"));
    folder.git("git mv deploy helm");
    let report = folder.report("helm/top -f helm/top/values-prod.yaml --since HEAD");
    report.has(1, &[(CHANGED, "helm/top")]).passes_over(&["shop 1.0.0: today's version stands in"]);
}

#[test]
fn a_declared_environment_was_what_the_earlier_file_said() {
    let declaring = |more: &str| format!("[environment.prod]\npaths = ['c']\n{more}");
    let folder = Folder::with(&[
        ("kubelore.toml", &declaring("values = ['prod.yaml']")),
        ("prod.yaml", "label: prod"),
    ]);
    folder.with_chart("c").write("c/templates/shop.yaml", labelled("{{ .Values.label }} "));
    folder.write("c/values.yaml", "label: any");
    folder.git("git init -q; git add .; git commit -qm a");
    folder.write("kubelore.toml", declaring(""));
    folder.report("--since HEAD").has(1, &[(CHANGED, "prod")]);
    folder.write("c/values.yaml", "label: prod");
    folder.write("kubelore.toml", declaring("[environment.new]\npaths = ['c']"));
    folder.report("--since HEAD").has(0, &[]).passes_over(&[]);
}

#[test]
fn an_application_that_moves_to_another_cluster_is_new_there() {
    let application = |server: &str| {
        super::gitops::object(
            "Application",
            "a",
            &format!("source: {{path: .k8s}}, destination: {{server: {server}}}"),
        )
    };
    let folder = Folder::with(&[("a.yaml", &application("one")), (".k8s/shop.yaml", &labelled("a"))]);
    folder.git("git init -q; git add .; git commit -qm a");
    folder.write(".k8s/shop.yaml", labelled("b"));
    folder.report("a.yaml --since HEAD").has(1, &[(CHANGED, "Application a")]);
    folder.write("a.yaml", application("two"));
    folder.report("a.yaml --since HEAD").has(0, &[]);
}

#[test]
fn a_past_that_cannot_be_read_or_told_apart_is_not_judged() {
    let folder = Folder::with(&[
        ("a/shop.yaml", &labelled("a")),
        ("b/shop.yaml", &labelled("b")),
        ("c.yaml", "apiVersion: ["),
    ]);
    folder.git("git init -q; git add .; git commit -qm a; rm -r a b");
    folder.write("c.yaml", SOUND);
    folder.write("d/shop.yaml", labelled("d"));
    folder
        .report("--since HEAD")
        .has(0, &[])
        .passes_over(&["was at HEAD: c.yaml:", "2 earlier objects of that name differ"]);
}

#[test]
fn a_sparse_checkout_has_its_whole_past() {
    let folder = Folder::with(&[("old/shop.yaml", &labelled("a")), ("new/a.yaml", SOUND)]);
    folder.git("git init -q; git add .; git commit -qm a; git mv old/shop.yaml new/");
    folder.write("new/shop.yaml", labelled("b"));
    folder.git("git commit -qam b; git sparse-checkout init --cone; git sparse-checkout set new");
    folder.report("--since HEAD^").has(1, &[(CHANGED, "new")]);
}

#[test]
fn a_lent_dependency_of_a_dependency_is_named_if_it_is_newer() {
    let depending = |name: &str, on: &str| {
        CHART.replace("name: shop", &format!("name: {name}, dependencies: [{{{on}}}]"))
    };
    let middle = |version: &str| {
        depending("middle", &format!("name: shop, version: {version}, repository: 'https://example.com'"))
    };
    let folder = Folder::with(&[
        (".gitignore", "charts/"),
        ("top/Chart.yaml", &depending("top", "name: middle, version: 1.0.0, repository: 'file://../middle'")),
        ("middle/Chart.yaml", &middle("0.9.0")),
    ]);
    folder.with_chart("middle/charts/shop").git("git init -q; git add .; git commit -qm a");
    folder.write("middle/Chart.yaml", middle("1.0.0"));
    folder.report("top --since HEAD").has(0, &[]).passes_over(&["shop 0.9.0: today's version stands in"]);
}

#[test]
fn a_path_may_have_any_sign_in_it() {
    let release = |label: &str| super::gitops::release("shop", &format!("values: {{label: {label}}}"));
    let folder =
        Folder::with(&[("c#/prod/a.yaml", &release("prod")), ("c#/staging/a.yaml", &release("staging"))]);
    folder
        .with_chart("charts/shop")
        .write("charts/shop/templates/shop.yaml", labelled("{{ .Values.label }} "));
    folder.git("git init -q; git add .; git commit -qm a");
    folder.write("c#/staging/a.yaml", release("prod"));
    folder.report("'c#' --since HEAD").has(1, &[(CHANGED, "HelmRelease shop of c#/staging")]);
}

#[test]
fn a_submodule_has_its_past_too() {
    let folder = Folder::with(&[("prod.yaml", "label: a"), (".gitignore", "/.origin")]);
    folder
        .with_chart(".origin/shop")
        .write(".origin/shop/templates/shop.yaml", labelled("{{ .Values.label }} "));
    folder.git("cd .origin; git init -q; git add .; git commit -qm a");
    folder.git("git init -q; git -c protocol.file.allow=always submodule -q add \"$PWD/.origin\" charts");
    folder.git("git add .; git commit -qm a");
    folder.write("prod.yaml", "label: b");
    let line = "charts/shop -f prod.yaml --since HEAD";
    folder.report(line).has(1, &[(CHANGED, "charts/shop")]).passes_over(&[]);
    folder.git(&format!("git update-index --cacheinfo 160000,{},charts; git commit -qm b", "1".repeat(40)));
    folder.report(line).has(0, &[]).passes_over(&["the change of charts: the submodule lacks its commit"]);
}
