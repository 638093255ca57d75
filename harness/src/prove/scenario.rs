//! A finding as a scenario: the files of its proof.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value as Json, json};
use similar::TextDiff;

use super::fields::Fields;
use super::stand_in::StandIns;
use crate::check::input::Literals;
use crate::check::{Found, path};
use crate::model::{HIDDEN, Problem};
use crate::object::{self, kinds, word};
use crate::spec::{self, Scenario};

const MOST_REPLICAS: u64 = 10;

pub struct Files {
    /// The scenario's, and that of the folder of its manifests.
    pub name: String,
    /// What the rule's patch does to the stand-in.
    pub diff: Option<String>,
    scenario: String,
    manifests: Vec<(&'static str, String)>,
}

/// A name that says which finding it proves, of characters that any file system takes.
pub fn stem(Found { finding, .. }: &Found, set: &Literals) -> String {
    let whole = format!("{}-{}", finding.scenario, set.hide(&finding.object.name).replace(HIDDEN, "hidden"));
    whole
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' })
        .take(100)
        .collect()
}

impl Files {
    pub fn of(found: &Found, name: String, set: &Literals) -> Result<Self, String> {
        let Found { finding, rule, material, .. } = found;
        let no_recipe = || match finding.unproved {
            true => "this rule has no proof".to_owned(),
            false => {
                format!("this rule has no proof for your own object; `{}` shows it on ours", finding.show)
            }
        };
        let recipe = rule.proof.as_ref().ok_or_else(no_recipe)?;
        let material = material.as_ref().ok_or("nothing was gathered")?.as_ref().map_err(Clone::clone)?;
        let others = material.old.iter().chain(&material.others).chain(&material.old_others);
        let fields = Fields::new([&*material.found.json, &material.mended].into_iter().chain(others), set);
        let stand_ins = StandIns { keep: &recipe.keep, others: &material.others, fields };
        let diff =
            diff(&finding.file, &stand_ins.of(&material.found.json)?, &stand_ins.of(&material.mended)?);
        let written = recipe.change.iter().flat_map(|(_, data)| data.texts());
        let written: Vec<String> = written.filter_map(|text| text.value.literal()).collect();
        let changed = |object: &Json| {
            let mut own = stand_ins.of(object)?;
            for (at, value) in &material.changes {
                path::set(&mut own, at, stand_ins.fields.of_rule(value, &written));
            }
            Ok(own)
        };
        let each =
            |all: &[Json]| all.iter().map(|it| stand_ins.of(it)).collect::<Result<Vec<Json>, String>>();
        let (subject, mended) = (changed(&material.found.json)?, changed(&material.mended)?);
        let sets = [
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

        let (kind, own_name) = (word(&subject["kind"]), object::name(&subject));
        let file = |file: &str| format!("{name}/{file}.yaml");
        let mut vars = json!({"kind": kind.to_lowercase(), "name": own_name, "target": format!("{}/{own_name}", kind.to_lowercase())});
        manifests.iter().for_each(|(set, _)| vars[set] = file(set).into());
        material.vars.iter().for_each(|(var, value)| vars[var] = stand_ins.fields.of_rule(value, &[]));
        let mut scenario = json!({
            "format": 2,
            "title": format!("{}: {}", set.hide(&finding.object.to_string()), finding.title),
            "about": set.hide(&format!("{}\n\n{}\n", finding.message, finding.fix)),
            "within": "2m",
            "vars": vars,
        });
        recipe.shared.iter().for_each(|(key, value)| scenario[key] = value.clone());
        let case = |role: &str, manifest: &str, object: &Json, steps: &Json| {
            let mut vars = json!({"manifest": file(manifest)});
            if let Some(template) = kinds::template(kind, object).filter(|_| recipe.reads_pod_spec()) {
                vars["podSpec"] = template["spec"].clone();
            }
            json!({"name": role, "role": role, "vars": vars, "steps": steps})
        };
        scenario["cases"] = json!([
            case("pitfall", "found", &subject, &recipe.pitfall),
            case("fix", "mended", &mended, &recipe.fix)
        ]);
        Ok(Self { name, diff, scenario: yaml(&scenario), manifests })
    }

    fn each(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, &str)> {
        let manifests =
            self.manifests.iter().map(|(file, text)| (format!("{}/{file}.yaml", self.name), text));
        let all = [(format!("{}.yaml", self.name), &self.scenario)].into_iter().chain(manifests);
        all.map(|(path, text)| (folder.join(path), text.as_str()))
    }

    /// Whether writing them there would lose nothing.
    pub fn fit(&self, folder: &Path) -> bool {
        let own = folder.join(&self.name);
        (is_free(&own) || own.is_dir())
            && self.each(folder).all(|(path, text)| is_free(&path) || holds(&path, text))
    }

    /// Returns the scenario's path. It replaces nothing, not even what came after `fit` had looked.
    pub fn write(&self, folder: &Path) -> io::Result<PathBuf> {
        fs::create_dir_all(folder.join(&self.name))?;
        for (path, text) in self.each(folder).filter(|(path, text)| !holds(path, text)) {
            fs::File::create_new(path)?.write_all(text.as_bytes())?;
        }
        Ok(folder.join(format!("{}.yaml", self.name)))
    }

    pub fn load(&self, folder: &Path) -> Result<Scenario, String> {
        let path =
            self.write(folder).map_err(|error| format!("cannot write in {}: {error}", folder.display()))?;
        let refused = |problems: Vec<Problem>| problems.iter().map(|it| &it.message).join("; ");
        spec::find_paths(&[path]).map_err(refused)?.pop().ok_or_else(|| "it has no cases".to_owned())
    }
}

pub fn yaml(json: &Json) -> String {
    serde_saphyr::to_string(json).unwrap_or_else(|_| format!("{json}\n"))
}

fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

fn holds(path: &Path, text: &str) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|it| it == text.as_bytes())
}

fn diff(file: &str, found: &Json, mended: &Json) -> Option<String> {
    let (old, new, name) = (yaml(found), yaml(mended), format!("{file} (its stand-in)"));
    (found != mended)
        .then(|| TextDiff::from_lines(&old, &new).unified_diff().header(&name, &name).to_string())
}
