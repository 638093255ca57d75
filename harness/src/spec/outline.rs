//! The prose of the built-in scenarios, without the cost of compiling their cases.

use std::rc::Rc;
use std::sync::Arc;

use super::place::File;
use super::problems::Problems;
use super::read::{Read, Reader};
use super::{Folder, built_ins, parts, yaml};
use crate::host::parallel;

pub struct Outline {
    pub name: &'static str,
    pub title: String,
    pub about: String,
    pub keywords: String,
    pub tags: Vec<String>,
    pub symptoms: Vec<String>,
}

pub fn outlines() -> Vec<Outline> {
    let names: Vec<_> = built_ins().collect();
    parallel::map(&names, |name| of(name)).into_iter().flatten().collect()
}

/// Of a file in the folder of a built-in scenario.
pub(super) fn tree(name: &'static str, part: &str) -> Option<Rc<yaml::Node>> {
    let folder = Folder::BuiltIn(name);
    let text = folder.read(part).ok()?;
    let file = File { name: format!("scenarios/{name}/{part}"), text, folder, named_at: None };
    yaml::parse(&Arc::new(file), &mut Problems::default())
}

pub(super) fn of(name: &'static str) -> Option<Outline> {
    let root = tree(name, parts::SCENARIO)?;
    let list = |key: &str| root.entry(key).and_then(|(_, list)| Vec::read(list, &mut Reader::default()));
    let [title, about, keywords] = ["title", "about", "keywords"].map(|key| root.field(key).to_owned());
    let [tags, symptoms] = ["tags", "symptoms"].map(|key| list(key).unwrap_or_default());
    Some(Outline { name, title, about, keywords, tags, symptoms })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_scenario_has_the_outline_of_its_whole_file() {
        let whole = crate::spec::find(&[]).unwrap().into_iter();
        let whole =
            whole.map(|it| (it.name, it.info.title, it.info.about.trim().to_owned(), it.tags, it.symptoms));
        assert!(outlines().iter().all(|it| !it.keywords.is_empty()));
        let short = outlines()
            .into_iter()
            .map(|it| (it.name.to_owned(), it.title, it.about.trim().to_owned(), it.tags, it.symptoms));
        itertools::assert_equal(short, whole);
    }
}
