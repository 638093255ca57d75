//! `kuttl`: folders of KUTTL tests, as cases.

mod checks;
mod commands;
mod settings;
mod steps;
mod suite;
mod unread;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use regex::{Regex, regex};

pub use self::settings::SUITE;
use self::steps::{Numbered, Role};
pub use self::suite::{is_suite, suite};
use super::place::File;
use super::read::Reader;
use super::scalars::{CaseName, Span};
use super::verb::Steps;
use super::written;
use super::yaml::{self, Node};
use super::{Folder, Located, Place, file, limits};

/// A file, by the name that a report gives it, with its documents.
struct Source {
    name: String,
    real_path: Option<PathBuf>,
    start: Place,
    documents: Vec<Rc<Node>>,
    /// By a TestStep, and not found by its number.
    is_named: bool,
}

impl Source {
    /// What it names in turn is relative to `test`, wherever it lies.
    fn read(path: &str, named_at: &Place, test: &Folder, reader: &mut Reader) -> Option<Self> {
        let opened = file::open(path, named_at, &mut reader.problems)?;
        let file = Arc::new(File { folder: test.clone(), ..File::clone(&opened) });
        let documents = yaml::documents(&file, usize::MAX, &mut reader.problems)?;
        let name = path.rsplit('/').next().unwrap_or(path).to_owned();
        let real_path = match named_at.folder() {
            Folder::Disk(folder) => folder.join(path).canonicalize().ok(),
            Folder::BuiltIn(_) => None,
        };
        Some(Self { name, real_path, start: Place::start_of(file), documents, is_named: false })
    }
}

pub fn add_cases(scenario: &mut written::Scenario, reader: &mut Reader) {
    let folders = scenario.kuttl.take().map(|it| it.0).unwrap_or_default();
    add_tests(scenario, folders, &[], reader);
}

/// `ignored` matches the names of files that are no steps.
fn add_tests(
    scenario: &mut written::Scenario,
    folders: Vec<Located<String>>,
    ignored: &[Regex],
    reader: &mut Reader,
) {
    let mut taken: HashSet<String> = HashSet::new();
    let mut used: Vec<PathBuf> = Vec::new();
    for suite in &folders {
        let Folder::Disk(own) = suite.place.folder() else { continue };
        let names = suite.place.folder().list(&suite.value);
        let is_test = |name: &String| own.join(&suite.value).join(name).is_dir();
        let names: Vec<String> = names.into_iter().filter(is_test).collect();
        if !suite.place.folder().has(&suite.value) {
            file::missing(&suite.value, &suite.place, &mut reader.problems);
            continue;
        } else if names.len() + scenario.cases.as_ref().map_or(0, Vec::len) > limits::CASES {
            reader.problems.add(&suite.place, format!("more cases than the limit of {}", limits::CASES));
            continue;
        }
        let mut is_empty = true;
        for name in names {
            let path = format!("{}/{name}", suite.value.trim_end_matches('/'));
            let Some((start, steps)) =
                test(&path, &Folder::Disk(own.join(&path)), &suite.place, ignored, &mut used, reader)
            else {
                continue;
            };
            // `folder` is the scenario's in every case.
            let file = Arc::new(File { folder: suite.place.folder().clone(), ..File::clone(&start.file) });
            // KUTTL tells tests of one name apart by their folders.
            let name = name.trim_start_matches('.').to_owned();
            let name = match taken.insert(name.clone()) {
                true => name,
                false => file::shortened(path.as_ref()).trim_start_matches(['.', '/']).replace('/', "."),
            };
            add(scenario, Place { file, ..start }.holding(CaseName(name)), steps);
            is_empty = false;
        }
        if is_empty && reader.problems.is_empty() {
            let help = "name the folder above the tests, as in KUTTL's `testDirs`; a test has files such as 00-assert.yaml";
            reader.problems.advise(&suite.place, format!("no KUTTL test in {}", suite.value), help);
        }
    }
    // After a mistake, what the tests use is not known in full.
    if reader.problems.is_empty() {
        folders.iter().for_each(|tests| unread::refuse(tests, &used, ignored, reader));
    }
}

fn add(scenario: &mut written::Scenario, name: Located<CaseName>, steps: Steps) {
    let cases = scenario.cases.get_or_insert_default();
    let is_its = |case: &written::Case| {
        case.steps.is_none() && case.name.as_ref().is_some_and(|own| own.value.0 == name.value.0)
    };
    let mut case: written::Case = match cases.iter().position(is_its) {
        Some(index) => cases.remove(index),
        None => written::Case { name: Some(name), ..Default::default() },
    };
    // KUTTL limits only each step.
    case.timeout = case.timeout.or(scenario.timeout.is_none().then_some(Span(limits::DURATION)));
    cases.push(written::Case { steps: Some(steps), ..case });
}

/// The start of its first file, and its steps. `None` for a folder without numbered files.
fn test(
    path: &str,
    folder: &Folder,
    named_at: &Place,
    ignored: &[Regex],
    used: &mut Vec<PathBuf>,
    reader: &mut Reader,
) -> Option<(Place, Steps)> {
    let step_name = regex!(r"^([0-9]{1,9})-(.+)$");
    let (mut numbered, mut start): (BTreeMap<u32, Numbered>, Option<Place>) = Default::default();
    for entry in folder.list("").into_iter().filter(|name| !ignored.iter().any(|it| it.is_match(name))) {
        let Some((_, [number, rest])) = step_name.captures(&entry).map(|it| it.extract()) else { continue };
        // A step may be a folder of files.
        let inner = folder.list(&entry);
        let files = inner.iter().map(|name| {
            let rest: &str = step_name.captures(name).map_or(name, |it| it.extract::<2>().1[1]);
            (format!("{path}/{entry}/{name}"), rest)
        });
        for (path, name) in files.chain(inner.is_empty().then(|| (format!("{path}/{entry}"), rest))) {
            let role = match role(name) {
                Ok(Some(role)) => role,
                Ok(None) => continue,
                Err(why) => {
                    reader.problems.add(named_at, format!("{path} {why}"));
                    continue;
                }
            };
            let Some(source) = Source::read(&path, named_at, folder, reader) else { continue };
            if role == Role::Apply
                && [&entry, &format!("{number}-{name}")].iter().any(|it| unread::is_named_like_a_claim(it))
                && source.documents.iter().any(|it| it.field("kind") != "TestStep")
            {
                unread::refuse_applied(&path, &source.start, reader);
            }
            start.get_or_insert_with(|| source.start.clone());
            numbered.entry(number.parse().unwrap_or_default()).or_default().add(role, source, reader);
        }
    }
    used.extend(numbered.values_mut().flat_map(|it| std::mem::take(&mut it.used)));
    Some((start?, numbered.into_values().flat_map(Numbered::steps).collect()))
}

/// By its name, without the step's number. To pass over what is meant as a step could hide a claim.
fn role(name: &str) -> Result<Option<Role>, &'static str> {
    let (stem, ending) = name.split_once('.').unwrap_or((name, "yaml"));
    match (ending, stem.split('-').next().unwrap_or_default().to_lowercase().as_str()) {
        ("yaml", "assert") => Ok(Some(Role::Assert)),
        ("yaml", "errors") => Ok(Some(Role::Errors)),
        ("yaml", _) => Ok(Some(Role::Apply)),
        ("gotmpl.yaml", _) => Err("is a Go template, which kubelore does not fill in"),
        _ if name.ends_with(".yaml") || name.ends_with(".yml") => {
            Err("is named like a step, but KUTTL reads only a name with one dot, before `yaml`")
        }
        _ => Ok(None),
    }
}
