//! KUTTL's own documents, as they are written.

use std::time::Duration;

use crate::spec::read::{Pairs, Read, Reader, written};
use crate::spec::yaml::Node;
use crate::spec::{Located, limits};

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
    fn read(_: &Node, _: &mut Reader) -> Option<Self> {
        None
    }
}

impl Read for Refused {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let help = "write this test as a case; docs/from-chainsaw-and-kuttl.md says how";
        reader.problems.help(&node.place, "kubelore does not have this setting of KUTTL's", Some(help));
        None
    }
}

impl Read for Seconds {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let seconds: i64 = reader.parsed(node, "a whole number of seconds", |text| text.parse().ok())?;
        let limit: Duration = u64::try_from(seconds).map_or(Duration::MAX, Duration::from_secs);
        Some(Self((seconds != 0).then_some(limit.min(limits::DURATION))))
    }
}

written! {
    TestStep("a TestStep", requires [], extensible false) {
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
}

written! {
    TestAssert("a TestAssert", requires [], extensible false) {
        "apiVersion" _api_version: Ignored,
        "kind" _kind: Ignored,
        "metadata" _metadata: Ignored,
        "collectors" _collectors: Ignored,
        "resourceRefs" _references: Ignored,
        "assertAll" _all: Refused,
        "assertAny" _any: Refused,
        "timeout" timeout: Seconds,
        "commands" commands: Vec<Located<Command>>,
    }
}

written! {
    Reference("an object to delete", requires ["kind"], extensible false) {
        "apiVersion" api_version: String,
        "kind" kind: String,
        "name" name: String,
        "namespace" namespace: String,
        "labels" labels: Pairs<String, String>,
    }
}

written! {
    Command("a command of KUTTL's", requires [], extensible false) {
        "command" command: Located<String>,
        "script" script: Located<String>,
        "namespaced" namespaced: bool,
        "ignoreFailure" ignore_failure: bool,
        "background" background: bool,
        "timeout" timeout: Seconds,
        "skipLogOutput" skip_log_output: bool,
    }
}
