//! What an environment is known by in another revision.

use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Home {
    /// The absolute path of the file that stands for it. A declared environment's own objects need none.
    pub file: Arc<str>,
    /// The kind and name of the object in there that deploys it.
    pub holder: Option<String>,
    /// An Application's destination. On another, its objects are new.
    pub cluster: Option<String>,
    /// The environment of `kubelore.toml` that it is in.
    pub declared: Option<String>,
}

impl Home {
    pub fn of(file: &Path) -> Self {
        Self { file: super::files::home(file).to_string_lossy().into(), ..Self::default() }
    }

    /// Such as `prod`.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let named = [&self.holder, &self.cluster, &self.declared].into_iter().flatten().map(String::as_str);
        named.chain([&*self.file]).flat_map(|it| it.split(|it: char| !it.is_alphanumeric()))
    }
}
