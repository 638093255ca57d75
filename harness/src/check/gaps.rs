//! What was read, and yet not judged.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::environment::{Environment, Position};
use super::input::{Origin, is_of_gitops};
use super::judge::Unjudged;
use crate::cluster::packaged;
use crate::model::{Gap, NotJudged, VersionRequest};
use crate::object::kinds;
use crate::spec::{Given, Rule};

/// One for each object. That which Flux deploys in another form is judged in that.
pub fn of_rules(unjudged: &[Unjudged], all: &[Environment]) -> Vec<NotJudged> {
    let written = |it: Position| (&it.of(all).file, it.of(all).line(&[]));
    let is_deployed = |it: &Position| all[it.environment].is_deployed;
    let deployed: HashSet<_> =
        Position::all(all).filter(|it| !unjudged.is_empty() && is_deployed(it)).map(written).collect();
    let left =
        unjudged.iter().filter(|it| is_deployed(&it.position) || !deployed.contains(&written(it.position)));
    let each = left.chunk_by(|it| it.position);
    let each = each.into_iter().map(|(position, unjudged)| {
        let (manifest, unjudged) = (position.of(all), unjudged.collect_vec());
        let rules = unjudged.iter().map(|it| it.rule.id()).unique().join(", ");
        let text = manifest.json.to_string();
        let why = match regex::regex!(r#""(\$\{\{?\w+\}?\})""#)
            .captures(&text)
            .filter(|_| !unjudged[0].is_past_a_limit)
        {
            Some(variable) => format!("it has a variable that nothing fills in, such as {}", &variable[1]),
            None => unjudged[0].why.clone(),
        };
        Gap::Rule.of(manifest.what(), &manifest.file, format!("{rules} cannot judge it: {why}"))
    });
    each.collect()
}

/// Those of a kind that no rule knows, and the live ones of which rules cannot tell what their author wrote.
pub fn of_objects(all: &[Environment], rules: &[Arc<Rule>]) -> Vec<NotJudged> {
    let known: HashSet<&str> =
        rules.iter().flat_map(|it| it.kinds.iter().chain(&it.looks_up)).map(String::as_str).collect();
    let reads_written = |it: &&Arc<Rule>| it.reads.contains(&Given::Written) && !it.is_about_a_change();
    let each = Position::all(all).map(|it| it.of(all)).filter_map(|manifest| {
        let kind = kinds::of(&manifest.json);
        let has_pods = kinds::template(&kind, &manifest.json).is_some();
        if kind.contains('.') && !has_pods && !known.contains(&*kind) && !is_of_gitops(&kind) {
            // Without a name it is some tool's settings.
            let why = "no rule knows its kind";
            return manifest.json["metadata"]["name"]
                .is_string()
                .then(|| Gap::Custom.of(manifest.what(), &manifest.file, why));
        }
        if manifest.from != Origin::Cluster || manifest.written().get("kind").is_some() {
            return None;
        }
        let is_asked = |it: &&Arc<Rule>| {
            it.kinds.iter().any(|own| *own == kind || (has_pods && own == kinds::WORKLOAD))
                || (it.kinds.is_empty() && has_pods)
        };
        let blind = rules.iter().filter(reads_written).filter(is_asked).map(|it| it.id()).join(", ");
        let why = format!("without kubectl's note of what was applied, these cannot judge it: {blind}");
        let name = format!("{} of {}", manifest.what(), manifest.identity().namespace);
        (!blind.is_empty()).then(|| Gap::Unnoted.of(name.trim_end_matches(" of "), &manifest.file, why))
    });
    each.collect()
}

/// The rules' cases have passed on each version that can be built from packages.
pub fn of_versions(all: impl Iterator<Item = VersionRequest>) -> Vec<NotJudged> {
    let unmeasured =
        all.unique().filter(|own| !packaged().any(|it| (it.major, it.minor) == (own.major, own.minor)));
    let why = "the rules were applied, but their cases have not been measured on this version";
    unmeasured.map(|it| Gap::Version.of(format!("Kubernetes {it}"), ".", why)).collect()
}
