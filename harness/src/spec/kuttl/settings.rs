//! KUTTL's own documents, as they are written.

use std::time::Duration;

use crate::spec::read::{Pairs, Read, Reader, written};
use crate::spec::yaml::Node;
use crate::spec::{Located, limits};

/// The name by which one is found in a folder.
pub const SUITE: &str = "kuttl-test.yaml";

/// It says nothing of what is done or claimed.
#[derive(schemars::JsonSchema)]
pub struct Ignored;

/// To pass over it would change what the test means.
#[derive(schemars::JsonSchema)]
pub struct Refused;

/// `None` for zero, which stands for the default. Below zero there is no limit.
#[derive(schemars::JsonSchema)]
pub struct Seconds(pub Option<Duration>);

impl Read for Ignored {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        const CLAIMS: [&str; 7] =
            ["commands", "assert", "error", "resourceRefs", "assertAll", "assertAny", "testDirs"];
        node.items().iter().for_each(|item| _ = Self::read(item, reader));
        for (key, entry) in CLAIMS.iter().filter_map(|key| Some((key, node.entry(key)?))) {
            let message = format!("KUTTL would pass over `{key}` here");
            reader.problems.advise(&entry.0.place, message, "indent it as far as `kind`");
        }
        None
    }
}

impl Read for Refused {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let help = "write this test as a case; docs/from-chainsaw-and-kuttl.md says how";
        reader.problems.advise(&node.place, "kubelore does not have this setting of KUTTL's", help);
        None
    }
}

impl Read for Seconds {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let seconds: i64 = reader.parsed(node, "a whole number of seconds", |text| text.parse().ok())?;
        let limit = u64::try_from(seconds).map_or(Duration::MAX, Duration::from_secs);
        Some(Self((seconds != 0).then_some(limit.min(limits::DURATION))))
    }
}

written! {
    /// `suite.rs` names or refuses each of the keys that are ignored here, if it is set.
    TestSuite("a TestSuite", requires ["testDirs"]) {
        "apiVersion" _api_version: Ignored,
        "kind" _kind: Ignored,
        "metadata" _metadata: Ignored,
        "testDirs" tests: Vec<Located<String>>,
        "crdDir" definitions: Located<String>,
        "manifestDirs" manifests: Vec<Located<String>>,
        "commands" commands: Vec<Located<Command>>,
        "timeout" timeout: Seconds,
        "ignoreFiles" ignored: Vec<Located<String>>,
        "startKIND" starts_kind: bool,
        "kindConfig" _kind_config: Ignored,
        "kindContainers" _kind_containers: Ignored,
        "kindContext" _kind_context: Ignored,
        "kindNodeCache" _kind_node_cache: Ignored,
        "startControlPlane" _start_control_plane: Ignored,
        "controlPlaneArgs" _control_plane_args: Ignored,
        "attachControlPlaneOutput" _attach_control_plane_output: Ignored,
        "skipDelete" _skip_delete: Ignored,
        "skipClusterDelete" _skip_cluster_delete: Ignored,
        "parallel" _parallel: Ignored,
        "artifactsDir" _artifacts_dir: Ignored,
        "reportFormat" _report_format: Ignored,
        "reportName" _report_name: Ignored,
        "reportGranularity" _report_granularity: Ignored,
        "suppress" _suppress: Ignored,
        "namespace" _namespace: Ignored,
        "config" _config: Refused,
    }

    TestStep("a TestStep") {
        "apiVersion" _api_version: Ignored,
        "kind" _kind: Ignored,
        "metadata" _metadata: Ignored,
        "index" _index: Ignored,
        "unitTest" _unit_test: Ignored,
        /// Often written here, where KUTTL does not read it.
        "timeout" _timeout: Ignored,
        "kubeconfig" _kubeconfig: Refused,
        "kubeconfigLoading" _loading: Ignored,
        "context" _context: Refused,
        "delete" delete: Vec<Located<Reference>>,
        "commands" commands: Vec<Located<Command>>,
        "apply" apply: Vec<Located<String>>,
        "assert" assert: Vec<Located<String>>,
        "error" error: Vec<Located<String>>,
    }

    TestAssert("a TestAssert") {
        "apiVersion" _api_version: Ignored,
        "kind" _kind: Ignored,
        "metadata" _metadata: Ignored,
        "collectors" _collectors: Ignored,
        "resourceRefs" references: Vec<Located<ResourceRef>>,
        "assertAll" _all: Refused,
        "assertAny" _any: Refused,
        "timeout" timeout: Seconds,
        "commands" commands: Vec<Located<Command>>,
    }

    Reference("an object to delete", requires ["kind"]) {
        "apiVersion" api_version: String,
        "kind" kind: String,
        "name" name: String,
        "namespace" namespace: String,
        "labels" labels: Pairs<String, String>,
    }

    ResourceRef("one of `resourceRefs`", requires ["apiVersion", "kind", "name"]) {
        "apiVersion" api_version: String,
        "kind" kind: String,
        "name" name: String,
        "namespace" namespace: String,
        "ref" _name_in_expressions: Ignored,
    }

    Command("a command of KUTTL's") {
        "command" command: Located<String>,
        "script" script: Located<String>,
        "namespaced" namespaced: bool,
        "ignoreFailure" ignore_failure: bool,
        "background" background: bool,
        "timeout" timeout: Seconds,
        "skipLogOutput" skip_log_output: bool,
    }
}
