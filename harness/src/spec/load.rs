//! One file's bytes to a scenario.

use std::sync::Arc;

use super::cases::cases;
use super::library::{self, Files};
use super::place::File;
use super::read::{Read, Reader};
use super::rule::{self, Owner, WrittenRules};
use super::scalars::one_line;
use super::{Folder, NearMiss, Scenario, doubts, exercise, file, kuttl, limits, parts, written, yaml};
use crate::model::{Problem, ScenarioInfo};

pub type Loaded = Result<Scenario, Vec<Problem>>;

/// Where a scenario comes from.
pub struct FileInfo {
    pub name: String,
    pub target: String,
    /// As shown in messages.
    pub file: String,
    pub folder: Folder,
}

pub fn load(FileInfo { name, target, file, folder }: FileInfo, bytes: &[u8]) -> Loaded {
    let mut reader = Reader::default();
    let file = File { name: file, text: String::new(), folder, named_at: None };
    let file = file::decode(file, bytes, &mut reader.problems);
    let root = file.as_ref().and_then(|file| yaml::parse(file, &mut reader.problems));
    let mut written = root.and_then(|root| read(&root, &mut reader));
    let mut own: Vec<Arc<File>> = file.iter().cloned().collect();
    if let Some((file, written)) = file.as_ref().zip(written.as_mut()) {
        own.extend(add_parts(file, written, &mut reader));
    }
    let mut problems = reader.problems;
    // Many teams will call such a file `rules.yaml`, so it has its folder's name.
    let has_no_cases = written.as_ref().is_some_and(|it| it.cases.is_none());
    let lone = file.as_ref().filter(|it| has_no_cases && it.is_named(parts::RULES));
    let name =
        lone.and_then(|it| Some(it.path().parent()?.file_name()?.to_str()?.to_owned())).unwrap_or(name);
    let title = one_line(written.as_ref().and_then(|it| it.title.as_deref()).unwrap_or(&name));
    let near_misses = written.as_mut().and_then(|it| it.near_misses.take()).into_iter().flatten();
    let near_misses = near_misses.filter_map(|it| NearMiss::of(it, &mut problems)).collect();
    let detect = written.as_mut().and_then(|it| it.detect.take()).unwrap_or_default();
    let rules =
        rule::rules(detect, &Owner { name: &name, title: Some(&title), target: &target }, &mut problems);
    let files = file.zip(written).and_then(|(file, it)| Files::of(file, it, &mut problems));
    let Some(files) = files else { return Err(problems.finish()) };
    let mut cases = cases(&files, &mut problems);
    let exercise = exercise::of(&files, &mut problems);
    rules.iter().for_each(|it| super::rule_cases::check_cases(it, &cases, &mut problems));
    if !problems.is_empty() {
        return Err(problems.finish());
    }
    cases.iter_mut().for_each(|case| case.doubts = doubts::find(case));
    let written = &files.own().written;
    let refused: Vec<Problem> = doubts::as_mistakes(&cases, exercise.as_ref());
    // A file of format 1 may be older than a doubt. It opens, and only the case is an error.
    if !refused.is_empty() && written.format.as_ref().is_none_or(|format| format.0 > 1) {
        return Err(refused);
    }
    let info = ScenarioInfo {
        title,
        about: written.about.clone().unwrap_or_default(),
        sources: written.sources.clone().unwrap_or_default(),
        level: written.level,
        highlight: written.highlight.clone().unwrap_or_default(),
    };
    let tags: Vec<String> = written.tags.iter().flatten().map(|tag| tag.0.clone()).collect();
    Ok(Scenario {
        name,
        target,
        info,
        tags,
        symptoms: written.symptoms.clone().unwrap_or_default(),
        cases,
        exercise,
        rules,
        near_misses,
        notices: reader.notices,
        files: own,
    })
}

/// Reads the other files of a scenario that is a folder, and returns them.
fn add_parts(own: &Arc<File>, written: &mut written::Scenario, reader: &mut Reader) -> Vec<Arc<File>> {
    let mut files = Vec::new();
    for (part, key) in [(parts::EXERCISE, "exercise"), (parts::RULES, "detect")] {
        let Some(file) = parts::open(own, part, &mut reader.problems) else { continue };
        if let Some(twice) = written.keys.get(key) {
            let help = "keep one of the two";
            reader.problems.advise(&twice.key, format!("`{key}` is also in {}", file.name), help);
        }
        match yaml::parse(&file, &mut reader.problems) {
            Some(root) if part == parts::EXERCISE => written.exercise = Read::read(&root, reader),
            Some(root) => {
                let rules = WrittenRules::read(&root, reader).unwrap_or_default();
                if let Some(twice) = written.keys.get("near-misses") {
                    reader.problems.add(&twice.key, format!("`near-misses` belongs in {}", file.name));
                }
                (written.detect, written.near_misses) = (rules.detect, rules.near_misses);
            }
            None => {}
        }
        files.push(file);
    }
    files
}

fn read(root: &yaml::Node, reader: &mut Reader) -> Option<written::Scenario> {
    if kuttl::is_suite(root) {
        return kuttl::suite(root, reader);
    }
    if let Some((key, _)) = root.entry("apiVersion").filter(|_| root.entry("cases").is_none()) {
        let help = match root.field("apiVersion").split('/').next() {
            Some("kuttl.dev") => "name KUTTL's TestSuite, or a scenario with `kuttl: FOLDER`",
            Some("chainsaw.kyverno.io") => "docs/from-chainsaw-and-kuttl.md says how to translate it",
            _ => "a scenario has `format`, `title` and `cases`; `kubelore new NAME` writes one",
        };
        reader.problems.advise(&key.place, "this is a Kubernetes manifest, not a scenario", help);
        return None;
    }
    if library::has_its_keys(root.entries().iter().filter_map(|(key, _)| key.text())) {
        let help = "name a scenario that imports it; a scenario has `format`, `title` and `cases`";
        reader.problems.advise(&root.place, "this is a library, not a scenario", help);
        return None;
    }
    // The keys of a later format would only bury this one message.
    if let Some((_, format)) = root.entry("format")
        && format.text().and_then(|text| text.parse::<u32>().ok()).is_some_and(|number| number > 2)
    {
        return reader.refuse(format, "format 1 or 2", Some("this file needs a newer kubelore"));
    }
    if let Some((key, cases)) = root.entry("cases") {
        if cases.items().len() > limits::CASES {
            reader.problems.add(&key.place, format!("more cases than the limit of {}", limits::CASES));
            return None;
        } else if cases.is_null() || matches!(&cases.kind, yaml::Kind::List(items) if items.is_empty()) {
            reader.problems.add(&key.place, "`cases` is empty");
        }
    }
    let has = |key: &str| root.entry(key).is_some();
    if has("detect") && !["format", "title", "cases", "kuttl"].into_iter().any(has) {
        let WrittenRules { detect, near_misses, .. } = WrittenRules::read(root, reader)?;
        return Some(written::Scenario { detect, near_misses, ..Default::default() });
    }
    let mut written = written::Scenario::read(root, reader)?;
    if !["cases", "kuttl", "detect"].iter().any(|key| written.keys.contains_key(key)) {
        reader.problems.add(&root.place, "a scenario needs `cases`");
    }
    kuttl::add_cases(&mut written, reader);
    Some(written)
}
