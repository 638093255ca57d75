//! `import`: the files that a scenario is made of.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;

use super::place::File;
use super::problems::Problems;
use super::read::{Reader, Shape};
use super::{Located, file, limits, procedures, written, yaml};

/// The keys of a scenario that scenarios can share.
const LIBRARY: Shape = Shape {
    noun: "a library",
    keys: &[
        "format",
        "title",
        "about",
        "import",
        "vars",
        "vars-from-env",
        "secret-vars",
        "watch",
        "may-stay-empty",
        "define",
        "procedures",
        "before-all",
        "after-all",
        "timeout",
        "within",
    ],
    required: &[],
    extensible: true,
};
const CONTENT: [&str; 7] = ["import", "watch", "define", "vars", "procedures", "before-all", "after-all"];

/// Whether a file with these keys at its top is a library, and no scenario.
pub fn has_its_keys<'a>(keys: impl Iterator<Item = &'a str>) -> bool {
    let keys: Vec<&str> = keys.filter(|key| !key.starts_with("x-")).collect();
    keys.iter().all(|key| LIBRARY.keys.contains(key))
        && keys.iter().any(|key| CONTENT.contains(key))
        && !(keys.contains(&"format") && keys.contains(&"title"))
}

pub struct Layer {
    pub file: Arc<File>,
    pub written: written::Scenario,
    /// The indices of all that it imports, itself or through others, and last its own.
    sees: IndexSet<usize>,
}

/// Each comes after those that it imports, so the scenario's own is the last.
#[derive(Default)]
pub struct Files(pub Vec<Layer>);

impl Files {
    /// `None` if an import cannot be read, after which most other mistakes would be none.
    pub fn of(file: Arc<File>, written: written::Scenario, problems: &mut Problems) -> Option<Self> {
        let mut files = Self::default();
        files.add(file, written, &mut Vec::new(), problems).map(|_| files)
    }

    pub fn own(&self) -> &Layer {
        &self.0[self.0.len() - 1]
    }

    /// Those whose names `layer` can use, with itself at the end.
    pub fn seen_by<'a>(&'a self, layer: &Layer) -> Vec<&'a Layer> {
        layer.sees.iter().map(|index| &self.0[*index]).collect()
    }

    /// `open` are the files whose imports are being read.
    fn add(
        &mut self,
        file: Arc<File>,
        written: written::Scenario,
        open: &mut Vec<Arc<File>>,
        problems: &mut Problems,
    ) -> Option<usize> {
        open.push(Arc::clone(&file));
        let paths = written.import.iter().flat_map(|it| &it.0);
        let imports: Vec<Option<usize>> = paths.map(|path| self.import(path, open, problems)).collect();
        open.pop();
        let imports: Vec<usize> = imports.into_iter().collect::<Option<_>>()?;
        let index = self.0.len();
        let sees: IndexSet<usize> =
            imports.iter().flat_map(|it| &self.0[*it].sees).copied().chain([index]).collect();
        self.0.push(Layer { file, written, sees });
        let seen: Vec<&written::Scenario> = self.seen_by(self.own()).iter().map(|it| &it.written).collect();
        procedures::link(&seen, problems).then_some(index)
    }

    fn import(
        &mut self,
        path: &Located<String>,
        open: &mut Vec<Arc<File>>,
        problems: &mut Problems,
    ) -> Option<usize> {
        let file = file::open(&path.value, &path.place, problems)?;
        let real = file.path();
        if let Some(index) = self.0.iter().position(|layer| layer.file.path() == real) {
            return Some(index);
        } else if let Some(start) = open.iter().position(|other| other.path() == real) {
            let cycle = open[start..].iter().chain([&open[start]]).map(|it| &it.name).join(" -> ");
            problems.add(&path.place, format!("the imports form a cycle: {cycle}"));
            return None;
        } else if self.0.len() + open.len() > limits::LIBRARIES {
            problems.add(&path.place, format!("more libraries than the limit of {}", limits::LIBRARIES));
            return None;
        }
        let root = yaml::parse(&file, problems)?;
        let other = [("cases", "a scenario"), ("apiVersion", "a Kubernetes manifest")];
        if let Some((_, what)) = other.iter().find(|(key, _)| root.entry(key).is_some()) {
            let help = format!("a library has {}", CONTENT.join(", "));
            problems.advise(&path.place, format!("{} is {what}, not a library", file.name), help);
            return None;
        }
        let library = Reader::with(problems, |reader| written::Scenario::read_as(&LIBRARY, &root, reader))?;
        self.add(file, library, open, problems)
    }
}
