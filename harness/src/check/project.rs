//! `kubelore.toml`: what a repository says of its own checks.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, de};

use super::input::{open, real, repository, shown};
use crate::model::{Problem, Severity, VersionRequest};
use crate::object::kinds;

pub const NAME: &str = "kubelore.toml";

/// `docs/repositories.md` describes each key. Once it is read, its paths start from the working folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Project {
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(deserialize_with = "version")]
    pub k8s: Option<VersionRequest>,
    pub exclude: Vec<String>,
    pub skip: Vec<String>,
    pub rules: Vec<PathBuf>,
    pub crds: Vec<PathBuf>,
    pub severity: IndexMap<String, Severity>,
    pub baseline: Option<PathBuf>,
    pub fail_on: Option<Severity>,
    pub strict: bool,
    pub fetch: bool,
    #[serde(rename = "environment")]
    pub environments: IndexMap<String, Declared>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Declared {
    pub paths: Vec<PathBuf>,
    #[serde(default)]
    pub values: Vec<PathBuf>,
    pub release: Option<String>,
    pub namespace: Option<String>,
    #[serde(default, deserialize_with = "version")]
    pub k8s: Option<VersionRequest>,
    #[serde(default)]
    pub exists: Vec<Existing>,
}

/// An object that something else makes.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Existing {
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl Project {
    /// The nearest from the working folder upwards, within its repository. Without one, all is as by default.
    pub fn find() -> Result<Self, Problem> {
        let here = real(Path::new("."));
        let top = repository(&here);
        let folders = here.ancestors().take_while(|it| top.is_none_or(|top| it.starts_with(top)));
        let file = folders.map(|it| it.join(NAME)).find(|it| it.symlink_metadata().is_ok());
        file.map_or(Ok(Self::default()), |it| Self::read(Path::new(&shown(&it))))
    }

    pub fn read(file: &Path) -> Result<Self, Problem> {
        let name = file.display();
        let text = open(file).map_err(|error| Problem::new(format!("cannot read {name}: {error}")))?;
        let mut project: Self = toml::from_str(&text).map_err(|error| {
            let line = text[..error.span().unwrap_or_default().start].matches('\n').count() + 1;
            Problem::new(format!("{name}:{line}: {}", error.message()))
        })?;
        if let Some((empty, _)) = project.environments.iter().find(|(_, it)| it.paths.is_empty()) {
            return Err(Problem::new(format!("{name}: the environment `{empty}` has no `paths`")));
        }
        project.folder = file.parent().unwrap_or(file).into();
        let declared =
            project.environments.values_mut().flat_map(|it| it.paths.iter_mut().chain(&mut it.values));
        for path in declared.chain(&mut project.rules).chain(&mut project.crds).chain(&mut project.baseline) {
            *path = crate::spec::shortened(&project.folder.join(&path)).into();
        }
        Ok(project)
    }
}

fn version<'a, D: Deserializer<'a>>(from: D) -> Result<Option<VersionRequest>, D::Error> {
    let text = String::deserialize(from)
        .map_err(|_| de::Error::custom("write the version in quotes, as \"1.30\""))?;
    text.parse().map(Some).map_err(de::Error::custom)
}

impl TryFrom<String> for Existing {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (kind, namespace, name) = match text.split('/').collect::<Vec<&str>>()[..] {
            [kind, name] => (kind, None, name),
            [kind, namespace, name] => (kind, Some(namespace.to_owned()), name),
            _ => ("", None, ""),
        };
        let kind = kinds::named(kind).unwrap_or(kind);
        if !kind.starts_with(char::is_uppercase) || name.is_empty() {
            return Err(format!("`{text}` is not written as Secret/NAME, or as Secret/NAMESPACE/NAME"));
        }
        Ok(Self { kind: kind.to_owned(), namespace, name: name.to_owned() })
    }
}
