//! A finding as a scenario: the files of its proof.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::stand_in::StandIns;
use super::{Material, yaml};
use crate::check::{Found, kinds, path};
use crate::object::{self, word};
use crate::spec::Recipe;

const MOST_REPLICAS: u64 = 10;

pub struct Files {
    /// The scenario's, and that of the folder of its manifests.
    pub name: String,
    scenario: String,
    manifests: Vec<(&'static str, String)>,
}

/// A name that says which finding it proves, of characters that any file system takes.
pub fn stem(Found { finding, .. }: &Found) -> String {
    let whole: String = format!("{}-{}", finding.scenario, finding.object.name);
    whole
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' })
        .take(100)
        .collect()
}

impl Files {
    pub fn of(found: &Found, name: String) -> Result<Self, String> {
        let Found { finding, rule, material } = found;
        let no_recipe =
            || format!("this rule has no proof for your own object; `{}` shows it on ours", finding.show);
        let recipe: &Recipe = rule.proof.as_ref().ok_or_else(no_recipe)?;
        let material: &Material =
            material.as_ref().ok_or("nothing was gathered")?.as_ref().map_err(Clone::clone)?;
        let stand_ins: StandIns = StandIns { keep: &recipe.keep, others: &material.others };
        let changed = |object: &Json| {
            let mut own: Json = stand_ins.of(object)?;
            material.changes.iter().for_each(|(at, value)| path::set(&mut own, at, value.clone()));
            Ok(own)
        };
        let each =
            |all: &[Json]| all.iter().map(|it| stand_ins.of(it)).collect::<Result<Vec<Json>, String>>();
        let (subject, mended): (Json, Json) = (changed(&material.found.json)?, changed(&material.mended)?);
        let sets: [(&str, Vec<Json>); 5] = [
            ("found", vec![subject.clone()]),
            ("mended", vec![mended.clone()]),
            ("others", each(&material.others)?),
            ("old", material.old.iter().map(changed).collect::<Result<_, String>>()?),
            ("oldOthers", each(&material.old_others)?),
        ];
        let counts = sets
            .iter()
            .flat_map(|(_, all)| all)
            .flat_map(|it| ["replicas", "parallelism"].map(|key| &it["spec"][key]));
        if counts.filter_map(Json::as_u64).max() > Some(MOST_REPLICAS) {
            return Err(format!("it would take more than {MOST_REPLICAS} replicas"));
        }
        let sets = sets.into_iter().filter(|(_, all)| !all.is_empty());
        let manifests: Vec<(&str, String)> =
            sets.map(|(file, all)| (file, all.iter().map(yaml).join("---\n"))).collect();

        let (kind, own_name): (&str, String) = (word(&subject["kind"]), object::name(&subject));
        let file = |file: &str| format!("{name}/{file}.yaml");
        let mut vars: Json = json!({"kind": kind.to_lowercase(), "name": own_name, "target": format!("{}/{own_name}", kind.to_lowercase())});
        manifests.iter().for_each(|(set, _)| vars[set] = file(set).into());
        material.vars.iter().for_each(|(var, value)| vars[var] = value.clone());
        let mut scenario: Json = json!({
            "format": 2,
            "title": format!("{}: {}", finding.object, finding.title),
            "about": format!("{}\n\n{}\n", finding.message, finding.fix),
            "within": "2m",
            "vars": vars,
        });
        recipe.shared.iter().for_each(|(key, value)| scenario[key] = value.clone());
        let case = |role: &str, manifest: &str, object: &Json, steps: &Json| {
            let mut vars: Json = json!({"manifest": file(manifest)});
            if let Some(template) = kinds::template(kind, object).filter(|_| recipe.reads_pod_spec()) {
                vars["podSpec"] = template["spec"].clone();
            }
            json!({"name": role, "role": role, "vars": vars, "steps": steps})
        };
        scenario["cases"] = json!([
            case("pitfall", "found", &subject, &recipe.pitfall),
            case("fix", "mended", &mended, &recipe.fix)
        ]);
        Ok(Self { name, scenario: yaml(&scenario), manifests })
    }

    fn each(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, &str)> {
        let manifests =
            self.manifests.iter().map(|(file, text)| (format!("{}/{file}.yaml", self.name), text));
        let all = [(format!("{}.yaml", self.name), &self.scenario)].into_iter().chain(manifests);
        all.map(|(path, text)| (folder.join(path), text.as_str()))
    }

    /// Whether writing them there would lose nothing.
    pub fn fit(&self, folder: &Path) -> bool {
        self.each(folder).all(|(path, text)| {
            path.symlink_metadata().is_err() || fs::read(path).is_ok_and(|it| it == text.as_bytes())
        })
    }

    /// Returns the scenario's path.
    pub fn write(&self, folder: &Path) -> io::Result<PathBuf> {
        fs::create_dir_all(folder.join(&self.name))?;
        self.each(folder).try_for_each(|(path, text)| fs::write(path, text))?;
        Ok(folder.join(format!("{}.yaml", self.name)))
    }
}
