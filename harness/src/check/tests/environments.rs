//! Checking more never finds less.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::check::environment::{self, Past};
use crate::check::input::{Excluded, Reading, Values};
use crate::check::judge::Judge;
use crate::cluster::DEFAULT_VERSION;
use crate::spec::{Rule, built_in_rules};

/// A Deployment and what is around it, each in one of a few files and folders.
#[derive(Clone, Debug)]
struct Application {
    suffix: &'static str,
    replicas: u8,
    mode: &'static str,
    port: u8,
    selector: &'static str,
    /// For each object, its file. Only the Deployment is always there.
    files: Vec<Option<&'static str>>,
}

fn application(suffix: &'static str) -> impl Strategy<Value = Application> {
    use prop::sample::select;
    let file = select(&["all.yaml", "more.yaml", "app/a.yaml", "app/b.yaml", "storage/deep/a.yaml"][..]);
    let files = prop::collection::vec(prop::option::weighted(0.7, file), 5);
    let modes = select(&["ReadWriteOnce", "ReadWriteMany"][..]);
    (prop::bool::ANY, 1..4u8, modes, 80..82u8, select(&["shop", "shop", "shopp"][..]), files).prop_map(
        move |(has_suffix, replicas, mode, port, selector, files)| Application {
            suffix: if has_suffix { suffix } else { "" },
            replicas,
            mode,
            port,
            selector,
            files,
        },
    )
}

impl Application {
    fn write(&self, folder: &Path) {
        let Self { suffix, replicas, mode, port, selector, .. } = self;
        let pod = format!(
            "{{metadata: {{labels: {{app: shop}}}}, spec: {{containers: [{{name: a, image: 'a:1', ports: [{{name: p{port}, \
             containerPort: {port}}}]}}], volumes: [{{name: a, persistentVolumeClaim: {{claimName: shop{suffix}}}}}]}}}}"
        );
        let objects = [
            ("apps/v1", "Deployment", format!("replicas: {replicas}, template: {pod}")),
            ("v1", "PersistentVolumeClaim", format!("accessModes: [{mode}]")),
            (
                "policy/v1",
                "PodDisruptionBudget",
                "minAvailable: 2, selector: {matchLabels: {app: shop}}".into(),
            ),
            (
                "v1",
                "Service",
                format!("selector: {{app: {selector}}}, ports: [{{port: 80, targetPort: p80}}]"),
            ),
            (
                "autoscaling/v2",
                "HorizontalPodAutoscaler",
                format!("minReplicas: 3, scaleTargetRef: {{kind: Deployment, name: shop{suffix}}}"),
            ),
        ];
        for (at, (version, kind, spec)) in objects.iter().enumerate() {
            let Some(file) = self.files[at].or((at == 0).then_some("all.yaml")) else { continue };
            let path = folder.join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            let before = std::fs::read_to_string(&path).unwrap_or_default();
            let object = format!(
                "{{apiVersion: {version}, kind: {kind}, metadata: {{name: shop{suffix}}}, spec: {{{spec}}}}}"
            );
            std::fs::write(path, format!("{before}---\n{object}\n")).unwrap();
        }
    }
}

/// Those in the files under `own`, when `paths` are checked.
fn findings(paths: &[&Path], own: &Path) -> BTreeSet<String> {
    static RULES: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(built_in_rules);
    let reading = Reading {
        values: Values::default(),
        namespace: None,
        version: DEFAULT_VERSION,
        excluded: Excluded::default(),
        fetches: false,
        lenders: Vec::new(),
        is_declared: false,
    };
    let mut input =
        futures::executor::block_on(reading.read(&paths.iter().map(|it| it.into()).collect::<Vec<_>>()));
    let all = environment::found(&mut input, DEFAULT_VERSION);
    for it in &all {
        let forms: BTreeSet<_> =
            it.manifests.iter().map(|it| (format!("{:?}", it.identity()), it.json.to_string())).collect();
        assert_eq!(forms.iter().map(|it| &it.0).collect::<BTreeSet<_>>().len(), forms.len(), "{}", it.name);
    }
    let found = Judge { rules: &RULES, gathers: false }.judge(&all, &Past::default()).whole().unwrap();
    let each = found.iter().map(|it| &it.finding).filter_map(|it| {
        Some(format!(
            "{} {} {} {}",
            it.id(),
            it.severity,
            it.object,
            Path::new(&it.file).strip_prefix(own).ok()?.display()
        ))
    });
    each.collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn another_environment_a_new_name_or_the_parent_loses_no_finding(
        own in application("-prod"),
        others in [application("-staging"), application("-dev")],
        name in prop::sample::select(&["a", "zz", "staging-2", "deep/er/prod"][..]),
    ) {
        let root = tempfile::tempdir().unwrap();
        let (root, prod, staging) = (root.path(), root.path().join("prod"), root.path().join("staging"));
        own.write(&prod);
        let alone = findings(&[&prod], &prod);
        prop_assert_eq!(&findings(&[root], &prod), &alone);
        others[0].write(&staging);
        others[1].write(&root.join("other/dev"));
        let lost = |now: BTreeSet<String>| alone.difference(&now).cloned().collect::<Vec<_>>();
        prop_assert_eq!(lost(findings(&[&staging, &prod], &prod)), [""; 0]);
        prop_assert_eq!(lost(findings(&[root], &prod)), [""; 0]);
        let renamed = root.join(name);
        std::fs::create_dir_all(renamed.parent().unwrap()).unwrap();
        std::fs::rename(&prod, &renamed).unwrap();
        prop_assert_eq!(lost(findings(&[root], &renamed)), [""; 0]);
    }
}
