//! Which environments are found.

use super::{BUDGET, CHART, MILLIBYTES, NO_ROOM, SOUND, shop};
use crate::Folder;

#[test]
fn objects_that_differ_under_one_name_never_meet_and_copies_are_one() {
    let (two, four) = (shop("1Gi"), shop("1Gi").replace("replicas: 2", "replicas: 4"));
    let folder = Folder::with(&[
        ("files/prod.yaml", &two),
        ("files/staging.yaml", &four),
        ("files/budget.yaml", BUDGET),
        ("one.yaml", &format!("{two}---\n{BUDGET}\n---\n{four}")),
        ("copies/a.yaml", &two),
        ("copies/b.yaml", &format!("{two}---\n{BUDGET}")),
    ]);
    assert_eq!(folder.report("files").has(1, &[(NO_ROOM, "files/prod.yaml")]).json["objects"], 3);
    folder.report("one.yaml").has(1, &[(NO_ROOM, "one.yaml")]);
    assert_eq!(folder.report("copies").has(1, &[(NO_ROOM, "copies")]).json["objects"], 2);
    folder.report("files -e files/staging.yaml").has(0, &[]);
    folder.assert_refused("check files -e files/stagin.yaml", "did you mean `files/staging.yaml`");
}

#[test]
fn each_kustomization_is_one_and_what_they_share_is_said_once() {
    let gone = "resources: [../base]\npatches: [patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}, $patch: delete}']";
    let folder = Folder::with(&[
        ("base/kustomization.yaml", "resources: [shop.yaml, ../budget.yaml]"),
        ("base/shop.yaml", &shop("1Gi")),
        ("budget.yaml", BUDGET),
        ("prod/kustomization.yaml", "{resources: [../base], nameSuffix: -prod}"),
        ("dev/kustomization.yaml", gone),
        ("kustomization.yaml", "{namespace: prod, resources: [sound.yaml]}"),
        ("sound.yaml", SOUND),
    ]);
    folder.write(
        "mending/kustomization.yaml",
        "{resources: [../plain/shop.yaml], patches: [path: ../base/shop.yaml]}",
    );
    folder.write("plain/shop.yaml", shop("256m"));
    folder.report("plain mending").has(1, &[(MILLIBYTES, "plain/shop.yaml")]);
    assert_eq!(folder.shell("rm -r plain mending").code, 0);
    let report = folder.report("");
    let [finding] = report.has(1, &[(NO_ROOM, "prod"), (NO_ROOM, "base")]).passes_over(&[]).list("findings")
    else {
        panic!()
    };
    assert_eq!((&finding["environment"], &finding["file"]), (&"prod".into(), &"budget.yaml".into()));
    let printed = folder.kubelore("check").stdout;
    assert!(
        printed.contains("  in:   prod, base\n")
            && printed.contains("\n5 environments, 7 objects: 1 error")
            && printed.contains("--notes shows about "),
        "{printed}"
    );
}

#[test]
fn of_what_cannot_be_built_here_the_whole_objects_are_judged() {
    let plugin = "{apiVersion: example.com/v1, kind: Sealed, metadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: a}'}}}";
    let folder = Folder::with(&[
        ("sealed/kustomization.yaml", "{resources: [shop.yaml], generators: [plugin.yaml]}"),
        ("sealed/plugin.yaml", plugin),
        ("sealed/shop.yaml", &shop("256m")),
        (
            "part/kustomization.yaml",
            "{kind: Component, resources: [whole.yaml], patches: [path: patch.yaml]}",
        ),
        ("part/whole.yaml", &shop("512m")),
        ("part/patch.yaml", &shop("128m")),
    ]);
    folder
        .report("")
        .has(1, &[(MILLIBYTES, "sealed"), (MILLIBYTES, "part/whole.yaml")])
        .passes_over(&["plugins disabled"]);
}

#[test]
fn a_chart_is_judged_with_each_of_its_values_and_with_all_around_it() {
    let old =
        "{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: a}}";
    let folder = Folder::with(&[
        ("c/values-dev.yaml", "memory: 2Gi"),
        ("c/values-prod.yaml", "memory: 256m"),
        ("c/envs/us.yaml", "memory: 256m"),
        ("c/values/eu.yaml", "memory: 256m"),
        ("c/ci/small-values.yaml", "memory: 256m"),
        ("c/crds/a.yaml", &format!("---\n{SOUND}\n---\n{old}")),
        ("c/k8s/shop.yaml", &shop("256m")),
        ("c/files/read.yaml", "apiVersion: {{ .Values.a }}: ["),
        ("library/Chart.yaml", "{apiVersion: v2, name: library, version: 1.0.0, type: library}"),
    ]);
    folder.with_chart("c").write(
        "c/Chart.yaml",
        "apiVersion: v2\nname: shop\nversion: 1.0.0\nkubeVersion: '>=1.34.1'\ntype: application # no library",
    );
    let names =
        ["c", "c/values-dev.yaml", "c/values-prod.yaml", "c/values/eu.yaml", "c/ci/small-values.yaml"];
    let mut wanted = names.map(|it| ("removed-api-version/not-served", it)).to_vec();
    wanted.extend(names[2..].iter().chain(&["c/k8s/shop.yaml"]).map(|it| (MILLIBYTES, *it)));
    let report = folder.report("");
    report
        .has(1, &wanted)
        .passes_over(&["c/files/read.yaml: it is a template", "c/envs/us.yaml: it looks like values"]);
    assert_eq!(report.list("findings").iter().filter(|it| it["file"] == "c/crds/a.yaml").count(), 1);

    let packed = Folder::with(&[]);
    packed.with_chart("c").write("c/values.yaml", "memory: 256m");
    packed.report_of("helm package c >&2; rm -r c; kubelore check").has(1, &[(MILLIBYTES, "shop-1.0.0.tgz")]);
}

#[test]
fn a_chart_is_judged_as_far_as_its_values_and_dependencies_allow() {
    let depending = |on: &str| {
        CHART.replace("name: shop", &format!("name: top, dependencies: [{{version: 1.0.0, {on}}}]"))
    };
    let folder = Folder::with(&[
        ("local/Chart.yaml", &depending("name: shop, repository: 'file://../shop'")),
        ("local/values.yaml", "shop: {memory: 256m}"),
        ("shop-needs/values-prod.yaml", "memory: 256m"),
    ]);
    folder.with_chart("shop").with_chart("remote").with_chart("shop-needs");
    folder.write("remote/Chart.yaml", depending("name: redis, repository: 'https://charts.example.com'"));
    folder.write("remote/values.yaml", "memory: 256m");
    folder.write("shop-needs/values.yaml", "");
    folder.write("shop-needs/templates/shop.yaml", shop(r#"{{ required "give it" .Values.memory }}"#));
    let wanted = ["local", "remote", "shop-needs/values-prod.yaml"].map(|it| (MILLIBYTES, it));
    folder
        .report("")
        .has(1, &wanted)
        .passes_over(&["redis of remote: it depends on redis", "shop-needs with its own values"]);
    folder.report("-e remote").has(1, &wanted[1..2]).passes_over(&["redis of remote"]);
    assert!(!folder.path("local/charts").exists());
    assert_eq!(folder.report("shop-needs --exclude 'values-*'").code, 2);
}

#[test]
fn what_is_passed_over_is_named_and_fails_a_strict_check() {
    let folder = Folder::with(&[
        ("a.yaml", &shop("1Gi").replace("replicas: 2", "replicas: ${COUNT}")),
        ("b.yaml", "{apiVersion: example.com/v1, kind: Queue, metadata: {name: orders}}"),
        (".deploy/a.yaml", &shop("256m")),
        (".github/kind.yaml", "{apiVersion: kind.x-k8s.io/v1alpha4, kind: Cluster}"),
        ("sound/a.yaml", SOUND),
    ]);
    folder.write("sound/messages.json", b"{\"a\": \"Gr\xf6\xdfe\"}");
    let all = [
        "Deployment shop: ",
        "such as ${COUNT}",
        "Queue orders: no rule",
        ".deploy: it is hidden",
        "Kubernetes 1.99",
    ];
    folder.report("--k8s 1.99").has(0, &[]).passes_over(&all[1..]);
    let ran = folder.kubelore("check --strict --junit out.xml --markdown out.md");
    let last = "no findings. Not judged: 1 custom resource without a schema, 1 object that some rules cannot judge, 1 hidden or ignored path\n";
    assert!(
        ran.code == 1
            && ran.stdout.contains(all[0].trim_end_matches(": "))
            && ran.stdout.replace("; --notes shows 1 note", "").ends_with(last),
        "{ran:?}"
    );
    assert!(
        folder.read("out.xml").contains(r#"failures="1""#)
            && folder.read("out.md").contains("Queue orders in b.yaml")
    );
    folder.report("sound --strict").has(0, &[]).passes_over(&[]);
    folder.report(".deploy").has(1, &[(MILLIBYTES, ".deploy/a.yaml")]);
}

#[test]
fn folders_that_link_to_each_other_are_read_once() {
    let folder = Folder::with(&[("elsewhere/shop.yaml", &shop("256m"))]);
    let links =
        "for a in $(seq 14); do mkdir -p k8s/$a; for b in $(seq 14); do ln -s ../$b k8s/$a/to-$b; done; done";
    let report = folder.report_of(&format!("{links}; ln -s ../elsewhere k8s/out; kubelore check k8s"));
    report.has(1, &[(MILLIBYTES, "k8s/out/shop.yaml")]);
}

#[test]
fn annotations_name_the_path_in_the_repository_and_hold_no_command() {
    let folder = Folder::with(&[(
        "k8s/a,b.yaml",
        &shop("256m").replace("  name: shop\nspec", "  name: \"a\\n::stop-commands::x 5%\"\nspec"),
    )]);
    let ran = folder.shell("git init -q; cd k8s; kubelore check --github");
    let commands: Vec<&str> = ran.stdout.lines().filter(|it| it.trim_start().starts_with("::")).collect();
    let start = "::error file=k8s/a%2Cb.yaml,line=18,title=Deployment a%0A%3A%3Astop-commands%3A%3Ax 5%25 [memory-in-millibytes/limit]::";
    assert!(
        commands.len() == 1 && commands[0].starts_with(start) && commands[0].contains("%0AFix: "),
        "{ran:?}"
    );
}

#[test]
fn a_folder_of_patches_is_judged_only_through_the_kustomization_above_it() {
    let folder = Folder::with(&[
        (
            "app/kustomization.yaml",
            "{resources: [shop.yaml], patches: [path: small/a.yaml, path: large.yaml]}",
        ),
        ("app/shop.yaml", &shop("1Gi")),
        ("app/small/a.yaml", &shop("256m")),
        ("app/small/whole.yaml", SOUND),
        ("app/large.yaml", &shop("2Gi")),
    ]);
    folder.report("app").has(0, &[]).passes_over(&[]);
    folder
        .report("app/small")
        .has(0, &[])
        .passes_over(&["a.yaml: it is a part of the kustomization in app:"]);
    folder.report("app/small/a.yaml").has(1, &[(MILLIBYTES, "app/small/a.yaml")]);
}

#[test]
fn a_remote_patch_out_of_reach_is_no_mistake() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let folder = Folder::with(&[
        (
            "kustomization.yaml",
            &format!("{{resources: [a.yaml], patches: [path: 'http://{closed}/b.yaml']}}"),
        ),
        ("a.yaml", SOUND),
    ]);
    folder.report("").has(0, &[]).passes_over(&["failed to get the patch file"]);
}
