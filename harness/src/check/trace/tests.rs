//! Where an edit may be made. The lines of findings are tested through the program, on the same files.

use std::path::Path;

use super::{Question, trace};
use crate::check::input::{Reading, Values};
use crate::check::path::{self, Roots};
use crate::cluster::DEFAULT_VERSION;

/// Each line of `wanted` has an object's name, a path, and then the file, line and path of the edit, or `none`.
async fn assert_written(files: &str, checked: &str, values: &[&str], wanted: &str) {
    let folder = tempfile::tempdir().unwrap();
    let top = folder.path().canonicalize().unwrap();
    for (name, text) in files.split("==> ").filter_map(|it| it.split_once('\n')) {
        std::fs::create_dir_all(top.join(name).parent().unwrap()).unwrap();
        std::fs::write(top.join(name), text).unwrap();
    }
    let reading = Reading {
        values: Values { files: values.iter().map(|it| top.join(it)).collect(), ..Values::default() },
        namespace: None,
        version: DEFAULT_VERSION,
        excluded: Default::default(),
        fetches: false,
        lenders: Vec::new(),
        is_declared: false,
    };
    let input = reading.read(&[top.join(checked)]).await;
    let roots = Roots::new(Some(&["spec", "template"]), Some(("containers", 0)));
    let rows: Vec<Vec<&str>> = wanted.trim().lines().map(|it| it.trim().splitn(3, ' ').collect()).collect();
    let paths: Vec<_> = rows.iter().map(|it| roots.resolve(it[1]).unwrap()).collect();
    let deployments = || input.all().filter(|it| it.json["kind"] == "Deployment");
    let named = |name: &str| deployments().find(|it| it.json["metadata"]["name"] == name).expect(name);
    let questions: Vec<Question> =
        rows.iter().zip(&paths).map(|(row, path)| Question { manifest: named(row[0]), path }).collect();
    let mut wrong: Vec<String> = Vec::new();
    for (row, trace) in rows.iter().zip(trace(&questions).await) {
        let found = trace.written.map_or("none".into(), |it| {
            let file: &Path = it.file.strip_prefix(&top).unwrap();
            let path = path::text(&it.path).replace("object.spec.template.spec", "pod");
            format!("{}:{} {}", file.display(), it.line, path.trim_start_matches("object"))
        });
        wrong.extend((found != row[2]).then(|| format!("{row:?}: {found}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[tokio::test]
async fn an_overlay_is_edited_where_no_later_patch_undoes_it() {
    let wanted = "
        p-web container.resources.limits.memory prod/mem.yaml:10 pod.containers[0].resources.limits.memory
        p-web container.securityContext.runAsUser base/apps.yaml:1 pod.containers[1].securityContext.runAsUser
        p-web object.spec.replicas prod/kustomization.yaml:1 .replicas[0].count
        p-web container.resources.limits.cpu none
        p-web container.resources none
        p-web container.image none
        p-web pod.spec.hostNetwork none
        p-web object.metadata.name none
        p-batch pod.spec.containers[1].args middle/operations.yaml:1 [2].value.args
        p-batch object.spec.strategy.rollingUpdate none";
    assert_written(include_str!("../../../tests/cli/lines/overlays.txt"), "prod", &[], wanted).await;
}

#[tokio::test]
async fn a_chart_is_edited_where_a_value_is_passed_on_as_it_is() {
    let wanted = "
        web object.spec.replicas shop/values-prod.yaml:4 .count
        web object.spec.strategy.type shop/values.yaml:1 .strategy
        web container.resources.requests.cpu shop/values-prod.yaml:4 .resources.requests.cpu
        web container.image none
        web container.livenessProbe none
        web pod.spec.hostNetwork none
        worker container.resources.limits.memory shop/values.yaml:1 .worker.resources.limits.memory
        worker object.spec.replicas none
        cache container.args shop/charts/cache/values.yaml:1 .containers[0].args";
    let files = include_str!("../../../tests/cli/lines/chart.txt");
    assert_written(files, "shop", &["shop/values-prod.yaml"], wanted).await;
}

#[tokio::test]
async fn what_flux_is_given_is_edited_unless_it_is_text_or_a_variable() {
    let wanted = "
        flux object.spec.replicas apps/prod/patch.yaml:1 .spec.values.replicas
        flux container.resources.limits.memory apps/prod/more.yaml:1 .resources.limits.memory
        flux pod.spec.hostNetwork none
        plain pod.spec.terminationGracePeriodSeconds none
        argo container.resources.limits.memory none
        argo object.spec.replicas none";
    assert_written(include_str!("../../../tests/cli/lines/gitops.txt"), "cluster", &[], wanted).await;
}
