//! The format as it is written. The comments on these types are the descriptions in the JSON schema.

use std::sync::Arc;

use super::cluster::Cluster;
use super::data::Constant;
use super::query::Selection;
use super::read::{OneOrMore, Pairs, written};
use super::rule::WrittenRule;
use super::rule_near_miss::WrittenNearMiss;
use super::scalars::{CaseName, Format, Name, Named, Span, Tag, Variable, Versions};
use super::verb::Steps;
use super::verb::procedure::Procedure;
use super::{Cel, Feature, Located};
use crate::model::{Level, PodSecurity, Role};

pub type Procedures = Pairs<Located<String>, Arc<Procedure>>;

written! {
    /// One Kubernetes behaviour, with the cases that replay it on a real cluster.
    #[schemars(title = "kubelore scenario", extend("patternProperties" = {"^x-": {"description": "Ignored: a place for YAML anchors."}}))]
    Scenario("a scenario", requires ["format", "title"], extensible true) {
        /// The version of this format. Write 2. A file of format 1 means the same, but opens even if it shows a doubt.
        "format" format: Format,
        /// The behaviour, in one line.
        "title" title: String,
        /// Markdown: what people see, why it happens, and what to do.
        "about" about: String,
        /// Links to reports and documentation.
        "sources" sources: Vec<String>,
        /// Words by which `--tag` selects every case. The first is the scenario's area.
        "tags" tags: Vec<Tag>,
        /// How much of Kubernetes it takes to follow it.
        "level" level: Level,
        /// The keys and values of its manifests that it is about. The demo marks their lines.
        "highlight" highlight: Vec<String>,
        /// What people meet in kubectl's output, an event or a log, letter for letter.
        "symptoms" symptoms: Vec<String>,
        /// Other words that people use for it, which only `kubelore search` reads.
        "keywords" keywords: String,
        /// What every case needs of the cluster.
        "needs" needs: Needs,
        /// The settings of the cluster that the cases run on.
        "cluster" cluster: Cluster,
        /// The server versions that the cases apply to, such as ">=1.24, <1.29". Others are skipped.
        "versions" versions: Versions,
        /// Library files, whose watches, definitions, vars, procedures, `before-all` and `after-all` this one shares.
        "import" import: OneOrMore<Located<String>>,
        /// Constants for expressions. `--set NAME=VALUE` overrides them.
        "vars" vars: Named<Constant>,
        /// Vars that environment variables fill, such as `{password: DB_PASSWORD}`. One that is not in `vars` must be given.
        "vars-from-env" vars_from_env: Named<Variable>,
        /// Vars whose values are hidden in every output.
        "secret-vars" secret_vars: Vec<Located<Name>>,
        /// Names for live objects: `TYPE [-l SELECTOR] [--field-selector SELECTOR] [-n NAMESPACE | -A]` is a list, and `TYPE/NAME` an object or null.
        "watch" watch: Named<Located<Selection>>,
        /// Watches that need never hold an object.
        "may-stay-empty" may_stay_empty: Vec<Located<Name>>,
        /// Names for CEL expressions, evaluated afresh at each use.
        "define" define: Named<Cel>,
        /// Named groups of steps, for `call`.
        "procedures" procedures: Procedures,
        /// Steps that run once on a cluster, before the cases, which read the names that they bind. What they create cluster-wide is removed at the end.
        "before-all" before_all: Steps,
        /// Steps that run once on a cluster, after the cases, also if `before-all` failed.
        "after-all" after_all: Steps,
        /// Steps that run before each case, in its namespace.
        "setup" setup: Steps,
        /// Steps that run after each case, also after a failure and on Ctrl-C.
        "cleanup" cleanup: Steps,
        /// The limit for a case's `setup` and steps, and again for its `cleanup`. The default is 10m.
        "timeout" timeout: Span,
        /// The limit for a command, an `eventually` or a `match` that has no `within` of its own. The default is 60s.
        "within" within: Span,
        /// Folders of KUTTL tests. Each folder in one is a case, to which one of `cases` with its name may add keys.
        "kuttl" kuttl: OneOrMore<Located<String>>,
        /// Each case runs in a new namespace.
        "cases" cases: Vec<Case>,
        /// Something broken, for a student to mend with `kubelore practice`.
        "exercise" exercise: WrittenExercise,
        /// Rules by which `kubelore check` finds this pitfall in manifests.
        "detect" detect: Vec<WrittenRule>,
        /// Objects at the edge of those rules, with what the rules must find in them.
        "near-misses" near_misses: Vec<WrittenNearMiss>,
    }
}

impl Scenario {
    /// Each list of steps, apart from those of procedures.
    pub fn phases(&self) -> impl Iterator<Item = &Steps> {
        let of_cases = self.cases.iter().flatten().flat_map(|case| [&case.steps, &case.cleanup]);
        [&self.before_all, &self.setup, &self.cleanup, &self.after_all].into_iter().chain(of_cases).flatten()
    }
}

written! {
    /// One claim about Kubernetes, with the steps that show it.
    Case("a case", requires ["name"]) {
        /// The case's id is `scenario::name`.
        "name" name: Located<CaseName>,
        /// The claim, in one line.
        "title" title: String,
        /// What the case is there to show. The default is `check`.
        "role" role: Role,
        /// Further words by which `--tag` selects it.
        "tags" tags: Vec<Tag>,
        /// Each key overrides the scenario's.
        "needs" needs: Needs,
        /// Settings of the cluster, merged over the scenario's.
        "cluster" cluster: Cluster,
        /// Narrows the scenario's range, such as ">=1.24, <1.29".
        "versions" versions: Located<Versions>,
        /// Constants, merged over the scenario's.
        "vars" vars: Named<Constant>,
        /// Vars that environment variables fill, merged over the scenario's.
        "vars-from-env" vars_from_env: Named<Variable>,
        /// Further vars whose values are hidden in every output.
        "secret-vars" secret_vars: Vec<Located<Name>>,
        /// Watches, merged over the scenario's.
        "watch" watch: Named<Located<Selection>>,
        /// Further watches that need never hold an object.
        "may-stay-empty" may_stay_empty: Vec<Located<Name>>,
        /// Names for CEL expressions, merged over the scenario's.
        "define" define: Named<Cel>,
        /// CEL conditions that hold after every change, from the end of `setup` to the last step. Each reads one watch.
        "always" always: Vec<Cel>,
        /// What to do and what to claim, in order.
        "steps" steps: Steps,
        /// Steps that run before the scenario's `cleanup`.
        "cleanup" cleanup: Steps,
        /// This case's limit, instead of the scenario's.
        "timeout" timeout: Span,
    }

    /// Something broken, for a student to mend with `kubelore practice`.
    #[schemars(rename = "Exercise")]
    WrittenExercise("an exercise", requires ["task", "steps", "solved", "solution"]) {
        /// The symptom, in one line. The default is the start of `task`.
        "title" title: String,
        /// Markdown: the symptom and the goal, without the cause.
        "task" task: String,
        /// Markdown, shown one at a time.
        "hints" hints: Vec<String>,
        /// Each key overrides the scenario's. An exercise holds no lock, and never runs alone.
        "needs" needs: Needs,
        /// Narrows the scenario's range.
        "versions" versions: Located<Versions>,
        /// Constants, merged over the scenario's.
        "vars" vars: Named<Constant>,
        /// Watches, merged over the scenario's.
        "watch" watch: Named<Located<Selection>>,
        /// Further watches that need never hold an object.
        "may-stay-empty" may_stay_empty: Vec<Located<Name>>,
        /// Names for CEL expressions, merged over the scenario's.
        "define" define: Named<Cel>,
        /// Steps that build the broken state. The other two lists read the names that they bind.
        "steps" steps: Steps,
        /// Steps that claim the behaviour that any true remedy gives. The student is told what they `say`.
        "solved" solved: Steps,
        /// The limit for each step of `solved` that has none of its own, and so how long a wrong answer takes.
        "within" within: Span,
        /// Steps that apply one remedy.
        "solution" solution: Steps,
    }

    /// What a case needs of the cluster.
    #[derive(Clone)]
    Needs("`needs`") {
        /// The least number of schedulable nodes.
        "workers" workers: u16,
        /// The case never runs beside another with one of these locks.
        "locks" locks: Vec<String>,
        /// The case changes cluster-wide state, so nothing runs beside it.
        "alone" alone: bool,
        /// What the cluster must do. It is tried out, and a cluster that does not do it skips the case.
        "features" features: Vec<Feature>,
        /// The Pod Security level that its pods need. Where the namespace enforces a stricter one, the case is skipped.
        "pod-security" pod_security: PodSecurity,
    }
}
