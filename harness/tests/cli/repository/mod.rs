//! `kubelore check` of a whole repository.

mod changes;
mod environments;
mod fetch;
mod gitops;
mod settings;

use serde_json::Value;

use crate::{Folder, Ran};

const CHART: &str = "{apiVersion: v2, name: shop, version: 1.0.0}";
const SOUND: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: sound}}";
const MILLIBYTES: &str = "memory-in-millibytes/limit";
const BUDGET: &str = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: shop}, \
    spec: {minAvailable: 2, selector: {matchLabels: {app: shop}}}}";
const NO_ROOM: &str = "pdb-blocks-drain/no-room";

/// With `256m` it has an error.
fn shop(memory: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: shop\nspec:\n  replicas: 2\n  selector:\n    matchLabels: {{app: shop}}\n  \
         template:\n    metadata:\n      labels: {{app: shop}}\n    spec:\n      containers:\n        - name: shop\n          image: shop:1.0\n          \
         resources:\n            limits:\n              memory: {memory}\n"
    )
}

struct Report {
    code: i32,
    json: Value,
    stderr: String,
}

impl Folder {
    /// A sound one, whose value `memory` is the limit.
    fn with_chart(&self, path: &str) -> &Self {
        self.write(&format!("{path}/Chart.yaml"), CHART);
        self.write(&format!("{path}/values.yaml"), "memory: 1Gi\n");
        self.write(&format!("{path}/templates/shop.yaml"), shop("{{ .Values.memory }}"));
        self
    }

    /// Of a shell line that ends in a check.
    #[track_caller]
    fn report_of(&self, line: &str) -> Report {
        let home = self.path(".home").display().to_string();
        let Ran { code, stdout, stderr } = self.shell(&format!(
            "export KUBELORE_HOME='{home}' XDG_CACHE_HOME='{home}'; unset KUBELORE_K8S; {line} --json -"
        ));
        Report { code, json: serde_json::from_str(&stdout).expect(&stderr), stderr }
    }

    #[track_caller]
    fn report(&self, arguments: &str) -> Report {
        self.report_of(&format!("kubelore check {arguments}"))
    }

    #[track_caller]
    fn git(&self, script: &str) {
        let ran = self.shell(&format!(
            "git() {{ command git -c user.name=a -c user.email=a@example.com \"$@\"; }}; {script}"
        ));
        assert_eq!(ran.code, 0, "{script}: {ran:#?}");
    }
}

impl Report {
    fn list(&self, key: &str) -> &[Value] {
        self.json[key].as_array().map_or(&[], Vec::as_slice)
    }

    /// Each finding as `RULE in ENVIRONMENT`, once for each of those.
    #[track_caller]
    fn has(&self, code: i32, wanted: &[(&str, &str)]) -> &Self {
        let each = self.list("findings").iter().flat_map(|it| {
            it["environments"]
                .as_array()
                .unwrap()
                .iter()
                .map(move |name| format!("{}/{} in {name}", it["scenario"], it["rule"]))
        });
        let mut found: Vec<String> = each.map(|it| it.replace('"', "")).collect();
        let mut wanted: Vec<String> = wanted.iter().map(|(rule, name)| format!("{rule} in {name}")).collect();
        found.sort();
        wanted.sort();
        assert_eq!((self.code, found), (code, wanted), "{}\n{:#}", self.stderr, self.json);
        self
    }

    /// Each has some words of one entry's `what: why`.
    #[track_caller]
    fn passes_over(&self, wanted: &[&str]) -> &Self {
        let told = self
            .list("not_judged")
            .iter()
            .map(|it| format!("{}: {}", it["what"].as_str().unwrap(), it["why"].as_str().unwrap()));
        let told: Vec<String> = told.collect();
        assert!(
            told.len() == wanted.len() && wanted.iter().all(|words| told.iter().any(|it| it.contains(words))),
            "{told:#?}"
        );
        self
    }
}
