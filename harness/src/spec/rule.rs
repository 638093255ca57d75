//! `detect`: the rules by which `kubelore check` finds a scenario's pitfall in manifests.

use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use super::data::{Constant, Data, Raw};
use super::problems::Problems;
use super::read::{OneOrMore, Pairs, Read, Reader, parsed, written};
use super::rule_names::Given;
use super::rule_near_miss::WrittenNearMiss;
use super::scalars::{CaseName, Named, Versions};
use super::{Cel, Located, Place, Text, built_ins, outline, parts};
use crate::expr::{Definitions, Expression, Value};
use crate::host::parallel;
use crate::model::{Safety, Severity, VersionRange};

/// What a stand-in keeps of the user's object only if the rule is about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, schemars::JsonSchema, strum::EnumString)]
#[schemars(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kept {
    /// `nodeSelector`, node affinity and tolerations.
    Placement,
    /// Every probe with its times, and `minReadySeconds`.
    Probes,
    /// Requests and limits.
    Resources,
    /// `runAsUser`, `runAsGroup`, `runAsNonRoot` and `fsGroup`.
    User,
    /// `hostPort`. Pods that have one are refused, so this is for claims about the workload alone.
    HostPorts,
    /// A Service's `type` and traffic policies.
    ServiceType,
}

parsed! {
    Kept, "placement, probes, resources, user, host-ports or service-type", |text| text.parse().ok();
    Safety, "safe or unsafe", |text| text.parse().ok();
}

written! {
    /// How manifests show the pitfall.
    WrittenRule("a rule", requires ["name", "severity", "when", "message", "fix"]) {
        /// The rule's id is `scenario/name`.
        "name" name: Located<CaseName>,
        /// Whether it will happen, will under a condition that the message names, or depends on the program.
        "severity" severity: Severity,
        /// A condition under which a finding is only a note.
        "note-when" note_when: Cel,
        /// The case that shows it. The rule must fire on what this applies. Without one, its findings are unproved.
        "pitfall" pitfall: Located<String>,
        /// The cases that mend it. The rule must be silent on what they apply, unless that is the pitfall's manifest.
        "mended-by" mended_by: OneOrMore<Located<String>>,
        /// The server versions on which it happens.
        "versions" versions: Versions,
        /// For a pitfall that upgrades its cluster: the version that it starts from, such as "1.24".
        "upgrades-from" upgrades_from: Located<String>,
        /// The kinds that it is asked of. `Workload` is each that holds a pod template. The default is all.
        "kinds" kinds: OneOrMore<String>,
        /// Fields that it names although Kubernetes has none such.
        "unknown-fields" unknown_fields: OneOrMore<String>,
        /// Constants, such as tables, which expressions read as `vars.NAME`.
        "vars" vars: Named<Constant>,
        /// A list. The rule is asked of each `item`, which has an `index`.
        "each" each: Cel,
        /// Names for CEL expressions.
        "define" define: Named<Cel>,
        /// The condition under which it fires.
        "when" when: Cel,
        /// The field whose line is shown, as a path from `object`, `pod` or `container`.
        "at" at: Text,
        /// What will happen to this object.
        "message" message: Text,
        /// The smallest change that mends it, in words.
        "fix" fix: Text,
        /// The same change, as paths with their new values. `null` removes a field.
        "patch" patch: Patch,
        /// Whether `--fix` makes the patch by itself. The default is `unsafe`, which takes `--unsafe-fixes` too.
        "safety" safety: Located<Safety>,
        /// How `--prove` shows it on the user's own object.
        "proof" proof: WrittenProof,
    }

    /// The parts of a scenario that shows one finding.
    WrittenProof("a proof", requires ["pitfall", "fix"]) {
        /// A list of the other objects that it needs.
        "with" with: Cel,
        /// What the stand-ins keep, beyond what they always do.
        "keep" keep: Vec<Kept>,
        /// Paths with new values, for the stand-in of the object before and after its fix.
        "change" change: Patch,
        /// Vars of the scenario, each from an expression about the finding.
        "vars" vars: Named<Cel>,
        /// As in a scenario.
        "needs" needs: Raw,
        /// As in a scenario.
        "versions" versions: Raw,
        /// As in a scenario.
        "watch" watch: Raw,
        /// As in a scenario.
        "may-stay-empty" may_stay_empty: Raw,
        /// As in a scenario.
        "define" define: Raw,
        /// Steps before each of the two cases. If they fail, the proof could not be tried.
        "setup" setup: Raw,
        /// The steps that show the pitfall.
        "pitfall" pitfall: Raw,
        /// The steps that show the fix.
        "fix" fix: Raw,
    }

    /// The file `rules.yaml` of a scenario that is a folder, or rules that have no scenario.
    #[schemars(rename = "Rules", extend("patternProperties" = {"^x-": {"description": "Ignored: a place for YAML anchors."}}))]
    WrittenRules("`rules.yaml`", requires ["detect"], extensible true) {
        /// Rules by which `kubelore check` finds this pitfall in manifests.
        "detect" detect: Vec<WrittenRule>,
        /// Objects at the edge of those rules, with what the rules must find in them.
        "near-misses" near_misses: Vec<WrittenNearMiss>,
    }
}

pub type Patch = Pairs<Text, Data>;

#[derive(Clone, Debug)]
pub struct Rule {
    pub scenario: String,
    title: OnceLock<String>,
    /// What names the scenario on a command line.
    pub target: String,
    pub name: String,
    pub place: Place,
    pub severity: Severity,
    pub note_when: Option<Cel>,
    /// Without one, the rule is unproved.
    pub pitfall: Option<Located<String>>,
    pub mended_by: Vec<Located<String>>,
    pub versions: VersionRange,
    pub upgrades_from: Option<Located<String>>,
    pub kinds: Vec<String>,
    pub unknown_fields: Vec<String>,
    pub vars: IndexMap<String, Json>,
    /// The same, as expressions read them.
    pub constants: Value,
    pub each: Option<Cel>,
    pub defined: Vec<(String, Cel)>,
    /// The same, without their places.
    pub definitions: Arc<Definitions>,
    pub when: Cel,
    pub at: Option<Text>,
    pub message: Text,
    pub fix: Text,
    pub patch: Vec<(Text, Data)>,
    pub safety: Safety,
    pub proof: Option<Recipe>,
    /// What any of its expressions reads.
    pub reads: IndexSet<Given>,
    /// The kinds that it looks up by name in `objects`, `oldObjects` or `everywhere`.
    pub looks_up: IndexSet<String>,
}

/// What a proof is made from.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub with: Option<Cel>,
    pub keep: Vec<Kept>,
    pub change: Vec<(Text, Data)>,
    pub vars: Vec<(String, Cel)>,
    /// The keys that go into the scenario as they are.
    pub shared: IndexMap<&'static str, Json>,
    pub pitfall: Json,
    pub fix: Json,
}

/// The scenario that a rule is written in.
pub struct Owner<'a> {
    pub name: &'a str,
    /// That of a built-in one is read when a finding needs it.
    pub title: Option<&'a str>,
    pub target: &'a str,
}

impl Rule {
    pub fn id(&self) -> String {
        format!("{}/{}", self.scenario, self.name)
    }

    #[must_use]
    pub fn with(&self, severity: Severity) -> Self {
        Self { severity, ..self.clone() }
    }

    /// By its id, or by its scenario's name.
    pub fn is_called(&self, name: &str) -> bool {
        name.strip_prefix(&self.scenario)
            .is_some_and(|rest| rest.is_empty() || rest.strip_prefix('/') == Some(&self.name))
    }

    /// The scenario's.
    pub fn title(&self) -> &str {
        let built_in = || outline::of(built_ins().find(|name| *name == self.scenario)?);
        self.title
            .get_or_init(|| super::scalars::one_line(&built_in().map(|it| it.title).unwrap_or_default()))
    }

    /// It is asked only of objects that were there before.
    pub fn is_about_a_change(&self) -> bool {
        [Given::OldObject, Given::OldWritten, Given::OldContainer, Given::OldObjects]
            .iter()
            .any(|name| self.reads.contains(name))
    }

    pub fn is_about_containers(&self) -> bool {
        self.reads.contains(&Given::Container) || self.reads.contains(&Given::OldContainer)
    }

    pub fn is_about_pods(&self) -> bool {
        self.is_about_containers() || self.reads.contains(&Given::Pod)
    }

    fn of(written: WrittenRule, owner: &Owner, problems: &mut Problems) -> Option<Self> {
        let defined: Vec<(String, Cel)> = named(written.define).collect();
        let Located { value: CaseName(name), place } = written.name?;
        let definitions = defined.iter().map(|(name, cel)| (name.clone(), Arc::clone(&cel.value)));
        let definitions = Arc::new(Definitions(definitions.collect()));
        let vars: IndexMap<String, Json> = named(written.vars).map(|(name, it)| (name, it.0)).collect();
        if let Some(safety) = written.safety.as_ref().filter(|_| written.patch.is_none()) {
            problems.add(&safety.place, "this needs `patch`");
        }
        let mut rule = Self {
            scenario: owner.name.to_owned(),
            title: owner.title.map_or_else(OnceLock::new, |title| title.to_owned().into()),
            target: owner.target.to_owned(),
            name,
            place,
            severity: written.severity?,
            note_when: written.note_when,
            pitfall: written.pitfall,
            mended_by: written.mended_by.map(|it| it.0).unwrap_or_default(),
            versions: written.versions.map(|it| it.0).unwrap_or_default(),
            upgrades_from: written.upgrades_from,
            kinds: written.kinds.map(|it| it.0).unwrap_or_default(),
            unknown_fields: written.unknown_fields.map(|it| it.0).unwrap_or_default(),
            constants: Value::map(vars.iter().map(|(name, it)| (name.as_str(), it.into()))),
            vars,
            each: written.each,
            defined,
            definitions,
            when: written.when?,
            at: written.at,
            message: written.message?,
            fix: written.fix?,
            patch: written.patch.unwrap_or_default().0,
            safety: written.safety.map(|it| it.value).unwrap_or_default(),
            proof: written.proof.and_then(Recipe::of),
            reads: IndexSet::new(),
            looks_up: IndexSet::new(),
        };
        (rule.reads, rule.looks_up) =
            super::rule_names::check(rule.expressions(), rule.each.is_some(), &rule.defined, problems);
        Some(rule)
    }

    /// Each expression outside `define`, with the place and the text of its scalar, and its offset there.
    pub fn expressions(&self) -> Vec<(&Place, &str, usize, &Expression)> {
        let recipe = self.proof.iter();
        let whole = [&self.when].into_iter().chain(&self.each).chain(&self.note_when);
        let of_proof = recipe.clone().flat_map(|it| it.with.iter().chain(it.vars.iter().map(|(_, cel)| cel)));
        let patches = self.patch.iter().chain(recipe.flat_map(|it| &it.change));
        let texts = [&self.message, &self.fix].into_iter().chain(&self.at);
        let texts = texts.chain(patches.flat_map(|(path, value)| value.texts().into_iter().chain([path])));
        let holes = texts.flat_map(|text| {
            text.value.holes().map(|(at, hole)| (&text.place, text.value.source(), at, &**hole))
        });
        whole.chain(of_proof).map(|cel| (&cel.place, cel.value.text(), 0, &*cel.value)).chain(holes).collect()
    }
}

impl Recipe {
    /// Only then is that var written out, since it is long.
    pub fn reads_pod_spec(&self) -> bool {
        self.shared.values().chain([&self.pitfall, &self.fix]).any(|it| it.to_string().contains("podSpec"))
    }

    fn of(written: WrittenProof) -> Option<Self> {
        let shared = [
            ("needs", written.needs),
            ("versions", written.versions),
            ("watch", written.watch),
            ("may-stay-empty", written.may_stay_empty),
            ("define", written.define),
            ("setup", written.setup),
        ];
        Some(Self {
            with: written.with,
            keep: written.keep.unwrap_or_default(),
            change: written.change.unwrap_or_default().0,
            vars: named(written.vars).collect(),
            shared: shared.into_iter().filter_map(|(key, value)| Some((key, value?.0))).collect(),
            pitfall: written.pitfall?.0,
            fix: written.fix?.0,
        })
    }
}

fn named<T>(pairs: Option<Named<T>>) -> impl Iterator<Item = (String, T)> {
    pairs.unwrap_or_default().0.into_iter().map(|(name, it)| (name.value.0, it))
}

pub(super) fn rules(written: Vec<WrittenRule>, owner: &Owner, problems: &mut Problems) -> Vec<Arc<Rule>> {
    let mut rules: Vec<Arc<Rule>> = Vec::new();
    for written in written {
        let Some(rule) = Rule::of(written, owner, problems) else { continue };
        if rules.iter().any(|other| other.name == rule.name) {
            problems.add(&rule.place, format!("duplicate rule name `{}`", rule.name));
        }
        rules.push(Arc::new(rule));
    }
    rules
}

/// Those of a built-in scenario, without the cost of its cases and its near misses.
fn built_in(name: &'static str) -> Option<Vec<Arc<Rule>>> {
    let mut reader = Reader::default();
    let written = Vec::read(&outline::tree(name, parts::RULES)?.entry("detect")?.1, &mut reader)?;
    Some(rules(written, &Owner { name, title: None, target: name }, &mut reader.problems))
}

pub fn built_in_rules() -> Vec<Arc<Rule>> {
    let names: Vec<_> = built_ins().collect();
    parallel::map(&names, |name| built_in(name).unwrap_or_default()).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A longer one wants a function, or a table in `vars`.
    #[test]
    fn the_logic_of_each_built_in_rule_fits_on_a_screen() {
        let rules = built_in_rules();
        assert!(!rules.is_empty());
        for rule in rules {
            let defined = rule.defined.iter().map(|(_, cel)| cel);
            let all = defined.chain([&rule.when]).chain(&rule.each).chain(&rule.note_when);
            let lines = |cel: &Cel| cel.place.file.text[cel.place.range.clone()].trim().lines().count();
            let bytes: usize = all.clone().map(|it| it.value.text().len()).sum();
            let lines: usize = all.map(lines).sum();
            assert!(bytes < 1000 && lines <= 25, "{}: {bytes} bytes, {lines} lines", rule.id());
        }
    }
}
